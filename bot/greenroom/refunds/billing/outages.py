"""What to tell the host when Stripe cannot be used: what happened, and the fix."""

from collections.abc import Iterator
from contextlib import contextmanager

import stripe

from greenroom_agents.errors import Outage

PERMISSIONS = (
    "read access to Customers and PaymentIntents, and write access to Charges, Refunds and Subscriptions"
)


@contextmanager
def as_outage() -> Iterator[None]:
    try:
        yield
    except stripe.StripeError as error:
        # Neither quoted nor chained: Stripe's errors, and those of the HTTP library, can hold the key.
        raise Outage("stripe", _sentence(error), retry_after=_retry_after(error)) from None


def _sentence(error: stripe.StripeError) -> str:
    status = error.http_status or 0
    if isinstance(error, stripe.AuthenticationError):
        return "Stripe refused the key; put a current secret or restricted key in STRIPE_API_KEY."
    if isinstance(error, stripe.PermissionError):
        return f"The key in STRIPE_API_KEY lacks a permission; in Stripe, give it {PERMISSIONS}."
    if isinstance(error, stripe.RateLimitError):
        return "Stripe is limiting our requests; Greenroom will try again."
    if isinstance(error, stripe.APIConnectionError):
        return (
            "Stripe cannot be reached, or did not answer in time; Greenroom will try again. "
            "If this lasts, check the network, STRIPE_API_KEY and STRIPE_API_BASE."
        )
    if status == 409:
        return "Stripe is still working on the same request; Greenroom will try again."
    if status >= 500:
        return (
            f"Stripe failed (HTTP {status}); Greenroom will try again. If this lasts, see status.stripe.com."
        )
    return f"Stripe gave an unexpected answer (HTTP {status}); check STRIPE_API_BASE, or leave it unset."


def _retry_after(error: stripe.StripeError) -> float | None:
    seconds = (error.headers or {}).get("Retry-After", "")
    return float(seconds) if seconds.isdecimal() else None
