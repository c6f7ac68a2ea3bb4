"""What the billing desk needs from a payment service. Any call may raise Outage."""

from typing import Protocol

from greenroom.domain.accounts import Accounts
from greenroom.domain.refunds import Refund


class RefundRefused(Exception):
    """The refund was definitely not made. The message is a sentence for the card."""


class Billing(Protocol):
    def look_up(self, address: str) -> Accounts:
        """Every customer with this address, in whatever case it is written."""

    def refund(self, refund: Refund, key: str) -> str:
        """Refunds once per key, however often and however late it is called, and returns the refund's id.

        Raises RefundRefused if the charge has changed since it was validated, or the refund fails.
        After an Outage the outcome is unknown: call again with the same key. A key names one approval,
        is unique within the Stripe account, and has at most 255 ASCII characters.
        """

    def find_refund(self, refund: Refund, key: str) -> str | None:
        """The id of the refund made under this key, unless there is none or it failed. Changes nothing."""

    def check(self) -> str:
        """A line for `doctor`. Changes nothing."""
