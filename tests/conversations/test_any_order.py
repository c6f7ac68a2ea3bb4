"""No reply, link, booking, refund or erasure reaches anyone whom no verdict named, and no mail goes unseen."""

import os

import pytest

from tests.conversations.tangles import LINK, Tangle
from tests.support.fake_stripe import FakeStripe

SEEDS = range(int(os.environ.get("GREENROOM_TEST_SEEDS", 5)))


@pytest.mark.parametrize("seed", SEEDS)
def test_whatever_is_written_in_whatever_order_only_the_right_people_are_reached(new_bench, seed):
    with FakeStripe() as stripe:
        limits = {"GREENROOM_RECORDINGS_PER_WEEK": 20, "GREENROOM_REPLIES_PER_HOUR": 500}
        bench = new_bench(GREENROOM_RECORDING_LINK=LINK, **limits, **stripe.env)
        Tangle(bench, stripe, seed).play(moves=25)

    assert len(bench.sent) >= 2
