"""A customer's account at the payment service, and how a card describes it."""

from datetime import datetime

from pydantic import AwareDatetime

from greenroom.domain.payments.money import spell
from greenroom_agents.contracts import Frozen

_LINES_OF_A_KIND = 3


class Charge(Frozen):
    id: str
    amount: int
    """In the currency's smallest unit. After a partial capture, what was captured."""
    amount_refunded: int = 0
    currency: str
    at: AwareDatetime
    paid: bool = True
    captured: bool = True
    pending: bool = False
    """The money may yet arrive: a bank debit under way, or a hold on a card."""
    disputed: bool = False
    description: str = ""

    @property
    def collected(self) -> bool:
        return self.paid and self.captured and not self.pending

    @property
    def refundable(self) -> int:
        return max(self.amount - self.amount_refunded, 0) if self.collected else 0


class EarlierRefund(Frozen):
    id: str
    charge_id: str
    amount: int
    currency: str
    at: AwareDatetime
    pending: bool = False


class Subscription(Frozen):
    id: str
    status: str = "active"
    ending: bool = False
    period_start: AwareDatetime | None = None

    @property
    def is_in_arrears(self) -> bool:
        """Nothing is paid for, and the service goes on trying to charge."""
        return self.status in ("past_due", "unpaid", "incomplete", "paused")


class Customer(Frozen):
    id: str
    email: str
    name: str = ""
    charges: tuple[Charge, ...] = ()
    refunds: tuple[EarlierRefund, ...] = ()
    subscriptions: tuple[Subscription, ...] = ()
    """Those that have not ended."""


class Accounts(Frozen):
    """What enrichment found for an address."""

    connected: bool
    """False without a Stripe key."""
    customers: tuple[Customer, ...] = ()


def facts_of(accounts: Accounts) -> tuple[str, ...]:
    facts = []
    for customer in accounts.customers[:_LINES_OF_A_KIND]:
        who = ", ".join(filter(None, [_short(customer.name), _short(customer.email), customer.id]))
        facts.append(f"Customer: {who}")
        charges = newest_first(customer)
        facts += _first("Charge", [_describe(each) for each in charges]) or ["No charges"]
        refunds = sorted(customer.refunds, key=lambda each: each.at, reverse=True)
        facts += _first(
            "Earlier refund", [sum_and_day(each) + ", pending" * each.pending for each in refunds]
        )
        facts += _first(
            "Dispute", [f"the charge of {sum_and_day(each)}" for each in charges if each.disputed]
        )
        states = [
            each.status.replace("_", " ") + ", set to end" * each.ending for each in customer.subscriptions
        ]
        facts += _first("Subscription", states)
    if (unlisted := len(accounts.customers) - _LINES_OF_A_KIND) > 0:
        facts.append(f"Customers: {unlisted} more in Stripe")
    return tuple(facts)


def _first(label: str, lines: list[str]) -> list[str]:
    shown = [f"{label}: {line}" for line in lines[:_LINES_OF_A_KIND]]
    return (
        shown if len(shown) == len(lines) else [*shown, f"{label}s: {len(lines) - len(shown)} more in Stripe"]
    )


def _describe(charge: Charge) -> str:
    state = "pending" if charge.pending else "" if charge.collected else "not paid"
    if charge.collected and charge.amount_refunded:
        state = f"{spell(charge.amount_refunded, charge.currency)} refunded"
    return ", ".join(filter(None, [sum_and_day(charge), state, _short(charge.description), charge.id]))


def newest_first(customer: Customer) -> list[Charge]:
    return sorted(customer.charges, key=lambda each: (each.at, each.id), reverse=True)


def sum_and_day(money: Charge | EarlierRefund) -> str:
    return f"{spell(money.amount, money.currency)} on {spell_day(money.at)}"


def spell_day(at: datetime) -> str:
    return f"{at.day} {at:%B %Y}"


def _short(text: str) -> str:
    line = "".join(filter(str.isprintable, " ".join(text.split())))
    return line if len(line) <= 60 else f"{line[:59]}…"
