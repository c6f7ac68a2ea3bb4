"""Ending a subscription together with the answer to a refund request."""

from greenroom.domain.payments.accounts import Charge, Customer
from greenroom_agents.contracts import Frozen


class Cancellation(Frozen):
    subscription_id: str
    at_once: bool
    """Otherwise it runs to the end of the period that is paid for."""

    @property
    def spelled(self) -> str:
        when = "now" if self.at_once else "at the end of its period"
        return f"the subscription {self.subscription_id} {when}"


def cancellation_for(customer: Customer, refunded: Charge | None) -> Cancellation | None:
    """Never takes away time that stays paid for. With several subscriptions, nobody can say which is meant."""
    renewing = [each for each in customer.subscriptions if not each.ending]
    if len(renewing) != 1:
        return None
    subscription = renewing[0]
    at_once = subscription.is_in_arrears
    if refunded and not at_once:
        since = subscription.period_start or refunded.at
        at_once = refunded.at >= since and not any(
            each.refundable and each.at >= since for each in customer.charges if each != refunded
        )
    return Cancellation(subscription_id=subscription.id, at_once=at_once)
