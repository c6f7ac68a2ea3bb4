import pytest

from greenroom.refunds.billing.stripe_billing import StripeBilling
from tests.support.fake_stripe import API_KEY, FakeStripe
from tests.support.stopped_clock import command_for

__all__ = ["command_for"]


@pytest.fixture
def fake():
    with FakeStripe() as fake:
        yield fake


@pytest.fixture
def billing(fake):
    return StripeBilling(API_KEY, fake.url)
