"""Shaping the answer to a refund request."""

from greenroom.actions.context import Context
from greenroom.actions.permission import its_desk, proposes
from greenroom.domain.cases.case import Case
from greenroom.refunds.drafting import choose_cancelling, choose_charge


@proposes(its_desk)
def choose_subscription(context: Context, case_id: int, *, cancels: bool, version: int | None = None) -> Case:
    with context.ledger.write() as books:
        return choose_cancelling(
            books, context.policy, case_id, context.actor, cancels=cancels, version=version
        )


@proposes(its_desk)
def offer_refund(context: Context, case_id: int, *, version: int | None = None) -> Case:
    with context.ledger.write() as books:
        return choose_charge(books, context.policy, case_id, context.actor, version=version)
