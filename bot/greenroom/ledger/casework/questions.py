"""Open questions, and what a person at the terminal has seen of them."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import bindparam, select

from greenroom.domain.cases.approval import Question
from greenroom.domain.cases.questions import ClosedAs, OpenQuestion, QuestionDetails
from greenroom.ledger.prepared import Prepared
from greenroom.ledger.schema import questions, viewings
from greenroom.ledger.section import Section, columns_of

_QUESTIONS = select(*columns_of(OpenQuestion, questions)).order_by(questions.c.id)
_OF_CASE = _QUESTIONS.where(questions.c.case_id == bindparam("case"))
_OPEN = Prepared(_OF_CASE.where(questions.c.closed_as.is_(None)))


class Questions(Section):
    def add(self, case_id: int, kind: Question, matter: QuestionDetails, mail_id: int | None = None) -> int:
        return self._add(
            questions, case_id=case_id, kind=kind, mail_id=mail_id, matter=matter, asked_at=self._now
        )

    def open_on(self, case_id: int) -> list[OpenQuestion]:
        return self._all(OpenQuestion, _OPEN, case=case_id)

    def of_case(self, case_id: int) -> list[OpenQuestion]:
        return self._all(OpenQuestion, _OF_CASE, case=case_id)

    def close(self, question_id: int, closing: ClosedAs, **more: Any) -> None:
        self._change(questions, question_id, closed_as=closing, **more)

    def reopen(self, question_id: int) -> None:
        self._change(questions, question_id, closed_as=None, replaced_by=None, approval_id=None)

    def restate(self, question_id: int, matter: QuestionDetails) -> None:
        self._change(questions, question_id, matter=matter)


@dataclass(frozen=True)
class Viewing:
    case_id: int
    viewer: str
    version: int
    digest: str
    summary: str


class Viewings(Section):
    def get(self, case_id: int, viewer: str) -> Viewing | None:
        query = select(viewings).where(viewings.c.case_id == case_id, viewings.c.viewer == viewer)
        return self._first(Viewing, query)

    def save(self, viewing: Viewing) -> None:
        self._put(viewings, **vars(viewing))
