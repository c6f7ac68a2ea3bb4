"""What the host has said of earlier pitches, from which the agents learn their taste."""

from collections.abc import Callable
from datetime import datetime
from itertools import islice
from typing import Any

from sqlalchemy import Row, null, or_, select

from greenroom.domain.cases.approval import Question, Verdict, Via
from greenroom.ledger.schema import approvals, audits, cases
from greenroom.ledger.section import Section
from greenroom_agents.contracts import PastVerdict

_YES, _NO = (Verdict.APPROVE, Verdict.WAITLIST), (Verdict.DECLINE, Verdict.DISCARD)
_PITCH = cases.c.guest_name, cases.c.assessment

# Bulk and automatic answers say little about taste.
_GIVEN = (
    select(approvals.c.given_at, *_PITCH, approvals.c.verdict.in_(_YES), approvals.c.reason)
    .join_from(approvals, cases)
    .where(
        approvals.c.voided_by.is_(None),
        approvals.c.verdict.in_([*_YES, *_NO]),
        approvals.c.via.not_in([Via.POLICY, Via.BULK]),
        approvals.c.question == Question.PITCH,
        cases.c.assessment.is_not(None),
    )
    .order_by(approvals.c.id.desc())
)
# A verdict of the host's own supersedes their answer to an audit.
_AUDITED = (
    select(audits.c.answered_at, *_PITCH, audits.c.wrong, null())
    .join_from(audits, cases)
    .outerjoin(approvals, approvals.c.id == cases.c.approval_id)
    .where(
        audits.c.wrong.is_not(None),
        cases.c.assessment.is_not(None),
        or_(
            approvals.c.id.is_(None),
            approvals.c.via == Via.POLICY,
            approvals.c.verdict.not_in([Verdict.APPROVE, *_NO]),
        ),
    )
    .order_by(audits.c.answered_at.desc(), audits.c.case_id.desc())
)
# Each source gives the columns that `_dated` reads, latest first. That many of its latest count.
_SOURCES = ((_GIVEN, 300), (_AUDITED, 100))


class PastVerdicts(Section):
    def latest(self) -> list[PastVerdict]:
        return [_dated(row)[1] for query, most in _SOURCES for row in self._db.execute(query.limit(most))]

    def over_time(self) -> Callable[[datetime], list[PastVerdict]]:
        """Reads them all, to tell for many moments which were the latest before then."""
        sources = [(list(map(_dated, self._db.execute(query))), most) for query, most in _SOURCES]
        return lambda moment: [
            verdict
            for dated, most in sources
            for verdict in islice((each for at, each in dated if at < moment), most)
        ]


def _dated(row: Row[*tuple[Any, ...]]) -> tuple[datetime, PastVerdict]:
    at, name, assessment, booked, reason = row
    topics = assessment.extraction.topics_pitched
    return at, PastVerdict(guest_name=name, topics=topics, booked=booked, reason=reason or "")
