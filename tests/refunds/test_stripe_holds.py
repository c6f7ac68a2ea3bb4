"""Holds and partial captures, as Stripe has recorded them before and since API version Basil."""

import pytest

ANA = "ana@example.com"


@pytest.mark.parametrize("dead", [False, True])
def test_a_hold_is_pending_until_its_payment_is_cancelled(fake, billing, dead):
    fake.add_hold(fake.add_customer(ANA), 5000, dead=dead)
    (charge,) = billing.look_up(ANA).customers[0].charges
    assert (charge.pending, charge.collected) == (not dead, False)


def test_a_key_that_may_not_read_payments_leaves_a_hold_pending(fake, billing):
    fake.add_hold(fake.add_customer(ANA), 5000, dead=True)
    fake.fail_next("payment_intents", 403)
    assert billing.look_up(ANA).customers[0].charges[0].pending


@pytest.mark.parametrize(
    ("captured", "recorded", "refunds"),
    [
        (6000, [4000], []),
        (6000, [4000, 1000], [1000]),
        (3000, [7000], []),
        (6000, [], []),
        (6000, [1000], [1000]),
        (6000, [6000], [6000]),
    ],
)
def test_what_a_partial_capture_left_is_no_refund(fake, billing, captured, recorded, refunds):
    charge_id = fake.add_charge(fake.add_customer(ANA), 10000, amount_captured=captured)
    for amount in recorded:
        fake.refund_by_hand(charge_id, amount)
    (customer,) = billing.look_up(ANA).customers
    assert [each.amount for each in customer.refunds] == refunds
    assert customer.charges[0].refundable == captured - sum(refunds)
