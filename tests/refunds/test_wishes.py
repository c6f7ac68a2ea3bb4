from datetime import UTC, datetime

import pytest

from greenroom.domain.payments.accounts import Charge
from greenroom.domain.payments.wishes import Wishes

LATEST = Charge(id="ch", amount=900, currency="usd", at=datetime(2026, 12, 28, tzinfo=UTC))


@pytest.mark.parametrize(
    "text",
    [
        "Cancel and refund, please.",
        "Please end my subscription and refund me.",
        "Hi Imogen,\nCould you cancel my membership and refund the last charge? I don’t use it any more.\n\nSam",
        "I was charged on Monday. Please refund the $9.00 and cancel my subscription.",
        "I'd like to cancel my subscription and get a refund.",
        "Stop charging me!",
    ],
)
def test_a_plain_request_cancels(text):
    assert Wishes.in_texts(["My payment", text, "Any news?"]).plainly_cancels


@pytest.mark.parametrize(
    "text",
    [
        "I was going to cancel my subscription but I changed my mind, so leave it running.",
        "If this happens again I will cancel my subscription.",
        "My wife wants to cancel her subscription too, she will write separately.",
        "And how do I cancel later on if I ever need to?",
        "Cancel my subscription if you cannot refund it.",
        "If you can't, that is a pity. Cancel my subscription.",
        "Cancel my subscription after the March live show.",
        "Cancel my subscription? No, I like it.",
        "Please cancel my subscription. On second thoughts, let it run.",
        "Refund me or cancel my subscription.",
        "Refund this month and do not cancel my subscription.",
        "I pressed the button that says cancel my subscription by accident.",
        "Cancel the charge, I want to keep my membership.",
        "Please cancel my ticket and refund it.",
        "Bitte nicht gleich kündigen.",
    ],
)
def test_anything_else_is_left_to_the_host(text):
    assert not Wishes.in_texts([text]).plainly_cancels


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("Please refund my last payment. Don't cancel though.", None),
        ("May I have the $9 of 28 December refunded, if possible?", None),
        ("I was charged twice in March, please refund one of those March charges.", "another"),
        ("Please refund the payment from May.", "another"),
        ("Please refund the $60.", "another"),
        ("Please refund the charge of 3/4.", "another"),
        ("Please refund last year's renewal.", "another"),
        ("Please refund half of it.", "a part"),
        ("Please cancel. I am not asking for a refund, keep this month's money.", "plainly"),
        ("Please cancel. A refund isn't needed.", "plainly"),
        ("If this happens again I will want a refund.", "plainly"),
        ("Please cancel my subscription.", "plainly"),
    ],
)
def test_the_latest_charge_is_taken_only_if_nothing_points_away_from_it(text, doubt):
    found = Wishes.in_texts([text]).doubt_about(LATEST, has_others=True)
    assert found is None if doubt is None else doubt in found
