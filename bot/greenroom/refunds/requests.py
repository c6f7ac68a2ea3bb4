"""When a customer asked. Neither our delay nor their chasing may cost them a refund."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from greenroom.domain.cases.case import Case, Role
from greenroom.domain.cases.lifecycle import SETTLED, State
from greenroom.domain.payments.refunds import Request
from greenroom.domain.routing import Route
from greenroom.ledger.books import Books
from greenroom.ledger.casework.mails import StoredMail
from greenroom_agents.acts import Act
from greenroom_agents.contracts import Kind

_TAKEN_UP_AGAIN_WITHIN = timedelta(days=60)
# What was decided in shadow mode never reached them.
_ENDS_A_REQUEST = SETTLED - {State.RECORDED}


def mails_of_request(books: Books, case: Case) -> list[StoredMail]:
    """Their mails since the last answer, oldest first. Whoever else has written, the account is the asker's."""
    asking = _asking(books, case)
    answers = [
        each.at
        for each in books.audit.of_case(case.id)
        if each.detail.get("state") in _ENDS_A_REQUEST and each.at <= asking[-1].received_at
    ]
    return [each for each in asking if not answers or each.received_at >= max(answers)]


def request_of(books: Books, case: Case, asking: Sequence[StoredMail]) -> Request:
    first = asking[0]
    since = first.received_at - _TAKEN_UP_AGAIN_WITHIN
    others = [
        each
        for each in books.cases.where_has_a_say(case.sender, since)
        if each.kind is Kind.REFUND and each.sender == case.sender and each.id != case.id
    ]
    times = {each.received_at for one in (case, *others) for each in _asking(books, one)}
    earlier = tuple(sorted(at for at in times if since <= at < first.received_at))
    acts = asking[-1].reading.acts if asking[-1].reading else ()
    return Request(first.received_at, first.said.date, earlier, Act.RETRACTS in acts and Act.ASKS not in acts)


def _asking(books: Books, case: Case) -> Sequence[StoredMail]:
    said = [
        each for each in books.mails.of_case(case.id) if each.mail and each.role in (Role.OPENING, Role.REPLY)
    ]
    theirs = [each for each in said if each.said.sender == case.sender] or said[:1]
    last_elsewhere = 0 if case.sorted_as is Kind.REFUND else _last_mail_at_another_desk(books, case)
    asking = [each for each in theirs if each.id > last_elsewhere] or theirs[-1:]
    return sorted(asking, key=_arrival)


def _arrival(stored: StoredMail) -> tuple[datetime, int]:
    return stored.received_at, stored.id


def _last_mail_at_another_desk(books: Books, case: Case) -> int:
    """A thread may be about something else before it turns to a refund."""
    picks = [each for each in books.handoffs.of_case(case.id) if each.step == "pick-desk" and each.output]
    return max(
        (each.mail_id for each in picks if each.output and each.output["route"] != Route.BILLING), default=0
    )
