from datetime import UTC, datetime, timedelta

import pytest

from greenroom.domain.payments.accounts import Charge, Customer, Subscription
from greenroom.domain.payments.subscriptions import asks_to_cancel, cancellation_for

NOW = datetime(2026, 3, 20, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        "Cancel and refund, please.",
        "I meant to cancel before it renewed. Could I have the money back?",
        "I cancelled in May but you charged me again.",
        "I don't know how to cancel my yearly membership.",
        "Please end my subscription and refund me.",
        "Stop charging me!",
        "I don’t want to keep my subscription.",
        "Bitte kündigen und erstatten.",
    ],
)
def test_a_wish_to_cancel_is_read(text):
    assert asks_to_cancel([text])


@pytest.mark.parametrize(
    "text",
    [
        "Please refund the second charge.",
        "Refund this month, but don't cancel.",
        "I'm not asking you to cancel my subscription.",
        "Cancel the charge, I want to keep my membership.",
        "Refund me or I will cancel.",
        "The live show was cancelled.",
        "Please cancel my ticket and refund it.",
    ],
)
def test_other_mail_cancels_nothing(text):
    assert not asks_to_cancel([text])


def test_their_last_word_counts():
    assert asks_to_cancel(["Cancel and refund", "Any news?"])
    assert not asks_to_cancel(["Cancel and refund", "On second thoughts, do not cancel."])


def charge(days):
    return Charge(id=f"ch_{days}", amount=900, currency="usd", at=NOW - timedelta(days=days))


@pytest.mark.parametrize(
    ("status", "charges", "refunded", "at_once"),
    [
        ("active", [10, 40], 10, True),
        ("active", [10, 2], 2, False),
        ("active", [10, 40], 40, False),
        ("active", [10], None, False),
        ("past_due", [40], None, True),
    ],
)
def test_time_that_stays_paid_for_is_never_taken_away(status, charges, refunded, at_once):
    subscription = Subscription(id="sub_1", status=status, period_start=NOW - timedelta(days=10))
    customer = Customer(id="c", email="", charges=tuple(map(charge, charges)), subscriptions=(subscription,))
    assert cancellation_for(customer, refunded and charge(refunded)).at_once is at_once


def test_of_several_subscriptions_none_is_picked():
    customer = Customer(id="c", email="", subscriptions=(Subscription(id="a"), Subscription(id="b")))
    assert cancellation_for(customer, charge(1)) is None
