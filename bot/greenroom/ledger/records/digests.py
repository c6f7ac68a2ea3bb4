"""Digests and their audits."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import exists, select

from greenroom.domain.cases.approval import Verdict, Via
from greenroom.domain.records.figures import Digest
from greenroom.domain.replies.sending import Delivery
from greenroom.ledger.records.activity import Span
from greenroom.ledger.schema import approvals, audits, cases, digests, outbox, uploads
from greenroom.ledger.section import Section, columns_of


@dataclass(frozen=True)
class AuditedDecline:
    case_id: int
    probability: float
    """Of having been drawn in that week's uniform sample."""
    wrong: bool | None
    """None until the host answers."""
    answered_at: datetime | None
    week: str = ""
    """The key of the digest that asked."""


@dataclass(frozen=True)
class Upload:
    key: str
    file_id: str
    current: bool
    """False while the file may be missing from Slack, or holds text that has been erased."""


_AUDITS = select(*columns_of(AuditedDecline, audits))


class Digests(Section):
    def get(self, key: str) -> Digest | None:
        digest: Digest | None = self._db.scalar(select(digests.c.digest).where(digests.c.key == key))
        return digest

    def all(self) -> dict[str, Digest]:
        return {row.key: row.digest for row in self._db.execute(select(digests).order_by(digests.c.key))}

    def save(self, key: str, digest: Digest) -> None:
        self._put(digests, key=key, digest=digest)

    def upload(self, key: str) -> Upload | None:
        return self._first(Upload, select(uploads).where(uploads.c.key == key))

    def save_upload(self, upload: Upload) -> None:
        self._put(uploads, **vars(upload))

    def auditable(self, span: Span) -> list[int]:
        """Cases whose decline went out in the span without a person, and that were never drawn."""
        query = (
            select(cases.c.id)
            .join_from(outbox, approvals, outbox.c.approval_id == approvals.c.id)
            .join(cases, cases.c.id == outbox.c.case_id)
            .where(
                outbox.c.sent_at >= span[0],
                outbox.c.sent_at < span[1],
                outbox.c.status.in_([Delivery.SENT, Delivery.WRITTEN]),
                approvals.c.via == Via.POLICY,
                approvals.c.verdict == Verdict.DECLINE,
                cases.c.assessment.is_not(None),
                ~exists().where(audits.c.case_id == cases.c.id),
            )
        )
        return list(self._db.scalars(query.distinct().order_by(cases.c.id)))

    def audits(self, week: str | None = None) -> list[AuditedDecline]:
        query = _AUDITS.order_by(audits.c.case_id)
        return self._all(AuditedDecline, query.where(audits.c.week == week) if week else query)

    def open_audits(self, limit: int) -> list[AuditedDecline]:
        """Unanswered, newest first."""
        query = _AUDITS.join_from(audits, cases)
        query = query.where(audits.c.wrong.is_(None), cases.c.assessment.is_not(None))
        return self._all(AuditedDecline, query.order_by(audits.c.week.desc(), audits.c.case_id).limit(limit))

    def audit(self, case_id: int) -> AuditedDecline | None:
        return self._first(AuditedDecline, _AUDITS.where(audits.c.case_id == case_id))

    def add_audits(self, week: str, case_ids: Sequence[int], probability: float) -> None:
        rows = [{"case_id": case_id, "week": week, "probability": probability} for case_id in case_ids]
        if rows:
            self._db.execute(audits.insert(), rows)

    def answer_audit(self, case_id: int, *, wrong: bool, by: str) -> None:
        answer = {"wrong": wrong, "answered_at": self._now, "answered_by": by}
        self._db.execute(audits.update().where(audits.c.case_id == case_id), answer)
