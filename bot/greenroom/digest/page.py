"""A digest with the cases that it names. Those are read afresh each time, so that an erased one drops out."""

from dataclasses import dataclass

from greenroom.digest.settings import DigestSettings
from greenroom.domain.cases.case import Case
from greenroom.domain.cases.lifecycle import State
from greenroom.domain.policy import Policy
from greenroom.domain.records.figures import Digest
from greenroom.domain.times.periods import Week
from greenroom.ledger.books import Books
from greenroom.ledger.records.digests import AuditedDecline

_LINES = 4


@dataclass(frozen=True)
class DigestPage:
    digest: Digest
    problems: list[str]
    stuck: list[Case]
    """Some of what is quarantined, and some of what the week ignored."""
    audits: list[tuple[AuditedDecline, Case]]


def read_page(
    books: Books, policy: Policy, digest: Digest, audits: list[AuditedDecline] | None = None
) -> DigestPage:
    """Without a sample of its own, it asks again about earlier ones."""
    span = Week(digest.last_day, policy.hours.zone).span
    if audits is None:
        audits = books.digests.open_audits(policy.of(DigestSettings).audit_size)
    return DigestPage(
        digest,
        [books.notices.get(notice_id).text for notice_id in digest.problems[:_LINES]],
        [
            *books.cases.latest({State.QUARANTINED}, min(digest.quarantined, _LINES)),
            *books.activity.set_aside(span, _LINES),
        ],
        [(audit, books.cases.get(audit.case_id)) for audit in audits],
    )
