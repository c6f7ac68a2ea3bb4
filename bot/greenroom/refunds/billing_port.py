"""What the billing desk needs from a payment service. Any call may raise Outage."""

from dataclasses import dataclass
from typing import Protocol

from greenroom.domain.payments.accounts import Accounts
from greenroom.domain.payments.refunds import Refund
from greenroom.domain.payments.subscriptions import Cancellation


class RefundRefused(Exception):
    """The refund was definitely not made, or has failed. The message is a sentence for the card."""


class CancellationRefused(Exception):
    """The subscription definitely still runs. The message is a sentence for the card."""


@dataclass(frozen=True)
class Issued:
    """A refund that the service has accepted."""

    id: str
    waits_for: str | None = None
    """Why no money has gone back yet, in words for the card."""
    needs_the_host: bool = False


class Billing(Protocol):
    def look_up(self, address: str) -> Accounts:
        """Every customer with this address, in whatever case it is written."""

    def refund(self, refund: Refund, key: str) -> Issued:
        """Refunds once per key, however often and however late it is called, and says how the refund stands.

        Raises RefundRefused if the charge has changed since it was validated, or the refund fails.
        After an Outage the outcome is unknown: call again with the same key. A key names one approval,
        is unique within the Stripe account, and has at most 255 ASCII characters.
        """

    def find_refund(self, refund: Refund, key: str) -> Issued | None:
        """The refund made under this key, if any. Raises RefundRefused if it has failed. Changes nothing."""

    def follow(self, refund: Refund, refund_id: str) -> Issued | None:
        """The same, by the refund's id."""

    def cancel(self, cancellation: Cancellation) -> None:
        """Does nothing if it is done already. Raises CancellationRefused."""

    def has_ended(self, cancellation: Cancellation) -> bool:
        """Whether `cancel` would have nothing to do."""

    def check(self) -> str:
        """A line for `doctor`. Changes nothing."""
