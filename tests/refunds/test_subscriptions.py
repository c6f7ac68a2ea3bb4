from datetime import UTC, datetime, timedelta

import pytest

from greenroom.domain.payments.accounts import Charge, Customer, Subscription
from greenroom.domain.payments.subscriptions import cancellation_for

NOW = datetime(2026, 3, 20, tzinfo=UTC)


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
