import logging
import traceback
from datetime import UTC, datetime

import pytest

from greenroom.domain.payments.accounts import Accounts, Charge
from greenroom.refunds.billing.stripe_billing import StripeBilling
from greenroom_agents.errors import Outage
from tests.support.fake_stripe import API_KEY

ANA = "ana@example.com"


def found(billing, address=ANA):
    return {each.id for each in billing.look_up(address).customers}


def test_a_customer_comes_with_their_own_charges_refunds_and_subscriptions(fake, billing):
    at = datetime(2026, 3, 1, tzinfo=UTC)
    ana = fake.add_customer(ANA)
    charge = fake.add_charge(ana, 1200, "jpy", at, refunded=200, disputed=True, description="Club")
    fake.refund_by_hand(charge, 300, status="failed")
    active = fake.add_subscription(ana)
    fake.add_subscription(ana, "canceled")
    fake.add_subscription(ana, "incomplete_expired")
    fake.add_charge(fake.add_customer("bo@example.com"), 500)

    (customer,) = billing.look_up(ANA).customers

    assert customer.charges == (
        Charge(
            id=charge,
            amount=1200,
            amount_refunded=200,
            currency="jpy",
            at=at,
            disputed=True,
            description="Club",
        ),
    )
    assert [(each.charge_id, each.amount) for each in customer.refunds] == [(charge, 200)]
    assert [each.id for each in customer.subscriptions] == [active]


@pytest.mark.parametrize(
    ("fields", "refundable", "pending"),
    [
        ({"amount_captured": 300}, 300, False),
        ({"amount_captured": 0, "captured": False}, 0, True),
        ({"paid": False, "status": "pending"}, 0, True),
        ({"paid": False, "status": "failed"}, 0, False),
    ],
)
def test_only_money_that_arrived_is_refundable(fake, billing, fields, refundable, pending):
    fake.add_charge(fake.add_customer(ANA), 500, **fields)
    (charge,) = billing.look_up(ANA).customers[0].charges
    assert (charge.refundable, charge.pending) == (refundable, pending)


def test_an_address_matches_in_any_case_but_never_in_part(fake, billing):
    same = {fake.add_customer(ANA), fake.add_customer("Ana@Example.com")}
    fake.add_customer("diana@example.com")
    assert found(billing) == same


@pytest.mark.parametrize("search", ["behind", "unavailable"])
def test_a_customer_is_found_without_search(fake, billing, search):
    fake.search = search
    ana = fake.add_customer(ANA)
    assert found(billing) == {ana}


def test_every_page_is_read(fake, billing):
    ana = fake.add_customer("ANA@example.com")
    for number in range(120):
        fake.add_customer(f"{number}.{ANA}")
        fake.add_charge(ana, 500)
    assert len(billing.look_up(ANA).customers[0].charges) == 120


@pytest.mark.parametrize(
    "address", ["o'neil+x@example.com", 'a" or email~"@example.com', "a\\@example.com\\"]
)
def test_an_odd_address_stays_data_in_the_search(fake, billing, address):
    fake.add_customer(ANA)
    owner = fake.add_customer(address.upper())
    assert found(billing, address) == {owner}


@pytest.mark.parametrize("address", ["", "a\n@example.com", "a" * 600 + "@example.com"])
def test_what_cannot_be_an_address_is_not_looked_up(fake, billing, address):
    assert billing.look_up(address) == Accounts(connected=True)
    assert not fake.requests


@pytest.mark.parametrize("path", ["customers", "search", "charges", "GET /v1/refunds", "subscriptions"])
@pytest.mark.parametrize(("status", "advice"), [(403, "permission"), (429, "limiting"), (503, "HTTP 503")])
def test_a_failure_at_any_step_is_an_outage_and_never_half_an_account(fake, billing, path, status, advice):
    fake.add_charge(fake.add_customer(ANA), 500, refunded=100)
    fake.fail_next(path, status)
    with pytest.raises(Outage, match=advice) as raised:
        billing.look_up(ANA)
    assert raised.value.service == "stripe"


def test_a_slow_stripe_is_an_outage(fake):
    fake.stall_next("customers")
    with pytest.raises(Outage, match="in time"):
        StripeBilling(API_KEY, fake.url, timeout=0.2).look_up(ANA)


def test_the_check_fails_while_stripe_is_down_and_passes_after(fake, billing):
    fake.down()
    with pytest.raises(Outage, match="cannot be reached"):
        billing.check()
    fake.up()
    assert "test mode" in billing.check()
    assert {each.method for each in fake.requests} == {"GET"}


@pytest.mark.parametrize("key", ["sk_test_hush", "sk_test_hush\nhush"])
def test_a_wrong_key_is_named_by_its_setting_and_never_shown(fake, key):
    with pytest.raises(Outage, match="STRIPE_API_KEY") as raised:
        StripeBilling(key, fake.url).check()
    assert "hush" not in "".join(traceback.format_exception(raised.value))


def test_no_telemetry_is_sent_and_no_address_is_logged(fake, billing, caplog):
    caplog.set_level(logging.DEBUG, logger="root")
    billing.look_up(ANA)
    assert len(fake.requests) > 1
    assert not any("telemetry" in str(each.headers).lower() for each in fake.requests)
    assert not [each for each in caplog.records if each.name == "stripe"]
