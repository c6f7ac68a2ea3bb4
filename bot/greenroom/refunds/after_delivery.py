"""What a refund's confirmation commits Greenroom to."""

from greenroom.domain.cases.case import Case
from greenroom.ledger.books import Books
from greenroom.ledger.casework.outbox import Outgoing
from greenroom.refunds.tasks import RefundTask


def watch_the_refund(books: Books, case: Case, outgoing: Outgoing) -> Case:
    """After a restore, the reply may be all that tells of it."""
    if case.refund_id and outgoing.terms and outgoing.terms.refund:
        books.tasks.request(RefundTask.WATCH_REFUND, case.id)
    return case
