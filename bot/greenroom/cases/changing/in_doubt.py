"""A reply of which nobody knows whether it left."""

from greenroom.cases.changing.changes import move
from greenroom.cases.tasks import CaseTask
from greenroom.domain.cases.case import Case
from greenroom.domain.cases.lifecycle import State
from greenroom.domain.replies.sending import Delivery
from greenroom.ledger.books import Books


def mark_unconfirmed(books: Books, case: Case, reason: str, has_mailbox: bool = False) -> None:
    outgoing = books.outbox.for_approval(case.approval_id)
    for each in books.outbox.sent_together(outgoing) if outgoing else ():
        its = books.cases.get(each.case_id)
        if its.state is State.SENDING:
            books.outbox.mark(each.id, Delivery.UNCONFIRMED)
            move(books, its, State.UNCONFIRMED, "unconfirmed", note=reason, card_number=its.card_number + 1)
            if has_mailbox:
                books.tasks.request(CaseTask.SETTLE, its.id)
