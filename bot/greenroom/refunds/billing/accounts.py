"""Reading a customer's account from Stripe, into the domain's values."""

from datetime import UTC, datetime
from typing import Final

import stripe

from greenroom.domain.accounts import Charge, Customer, EarlierRefund, Subscription

PAGE: Final = 100
_ENDED = ("canceled", "incomplete_expired")
_CAME_TO_NOTHING = ("failed", "canceled")


def find_customers(client: stripe.StripeClient, address: str) -> tuple[Customer, ...]:
    """The list's filter is case-sensitive, and search lags behind and matches loosely, so it takes both."""
    listed = client.v1.customers.list({"email": address, "limit": PAGE}).auto_paging_iter()
    found = {each.id: each for each in [*listed, *_search(client, address)]}
    matching = [each for each in found.values() if (each.email or "").lower() == address.lower()]
    return tuple(_read_customer(client, each) for each in matching)


def list_refunds(client: stripe.StripeClient, charge_id: str) -> list[stripe.Refund]:
    return list(client.v1.refunds.list({"charge": charge_id, "limit": PAGE}).auto_paging_iter())


def read_charge(charge: stripe.Charge) -> Charge:
    """Stand-ins such as localstripe leave out `amount_captured` and `disputed`."""
    on_hold = charge.paid and not charge.captured and not charge.refunded
    return Charge(
        id=charge.id,
        amount=getattr(charge, "amount_captured", 0) or charge.amount,
        amount_refunded=charge.amount_refunded,
        currency=charge.currency,
        at=datetime.fromtimestamp(charge.created, UTC),
        paid=charge.paid,
        captured=charge.captured,
        pending=charge.status == "pending" or on_hold,
        disputed=getattr(charge, "disputed", False),
        description=charge.description or "",
    )


def _search(client: stripe.StripeClient, address: str) -> list[stripe.Customer]:
    quoted = address.replace("\\", "\\\\").replace('"', '\\"')
    try:
        page = client.v1.customers.search({"query": f'email:"{quoted}"', "limit": PAGE})
        return list(page.auto_paging_iter())
    except stripe.InvalidRequestError:
        # Search is not offered in every country.
        return []


def _read_customer(client: stripe.StripeClient, customer: stripe.Customer) -> Customer:
    listed = client.v1.charges.list({"customer": customer.id, "limit": PAGE})
    charges = tuple(read_charge(each) for each in listed.auto_paging_iter())
    subscriptions = client.v1.subscriptions.list({"customer": customer.id, "limit": PAGE})
    return Customer(
        id=customer.id,
        email=customer.email or "",
        name=customer.name or "",
        charges=charges,
        refunds=tuple(refund for each in charges for refund in _earlier_refunds(client, each)),
        subscriptions=tuple(
            Subscription(
                id=each.id, status=each.status, ending=bool(each.cancel_at_period_end or each.cancel_at)
            )
            for each in subscriptions.auto_paging_iter()
            if each.status not in _ENDED
        ),
    )


def _earlier_refunds(client: stripe.StripeClient, charge: Charge) -> list[EarlierRefund]:
    # Releasing a hold can be recorded as a refund, though no money had moved.
    if not (charge.collected and charge.amount_refunded):
        return []
    return [
        EarlierRefund(
            id=each.id,
            charge_id=charge.id,
            amount=each.amount,
            currency=each.currency,
            at=datetime.fromtimestamp(each.created, UTC),
        )
        for each in list_refunds(client, charge.id)
        if each.status not in _CAME_TO_NOTHING
    ]
