from datetime import UTC, datetime

import pytest

from greenroom_agents.answers.remote import RemoteAnswerReader
from greenroom_agents.remote import ModelServer
from tests.booking.answer_sets import WEDNESDAY, question
from tests.support.fake_openai import FakeOpenAI


@pytest.fixture(scope="module")
def fake():
    with FakeOpenAI() as server:
        yield server


def read(fake, text, guest_zone=None, meter=lambda usage: None, **reading):
    usual = {"quote": text, "explanation": "Because.", "option": None, "wall_clock": None, "zone": None}
    fake.answer("answer-reader", **usual | reading)
    reader = RemoteAnswerReader(ModelServer(fake.api_key, fake.url, None))
    return reader.read(question(text, guest_zone=guest_zone), meter)


def test_the_model_sees_the_offers_in_both_zones_and_its_call_is_metered(fake):
    used = []
    answer = read(fake, "Mittwoch passt.", "America/Denver", used.append, intent="accepts", option=2)
    assert (answer.intent, answer.start, len(used)) == ("accepts", WEDNESDAY, 1)
    offer = "2. Wednesday 2027-01-13 14:00 Europe/London = Wednesday 2027-01-13 07:00 America/Denver"
    assert offer in fake.requests[-1].material


def test_code_converts_a_proposal_from_the_writers_zone(fake):
    text = "I'm in Denver. Could I trouble you for Tuesday the week after, 3pm my time?"
    answer = read(fake, text, intent="proposes", wall_clock="2027-01-19 15:00", zone="America/Denver")
    assert (answer.intent, answer.start) == ("proposes", datetime(2027, 1, 19, 22, tzinfo=UTC))


def test_a_proposal_of_an_offered_time_is_an_acceptance(fake):
    answer = read(fake, "Wednesday 2pm?", intent="proposes", wall_clock="2027-01-13 14:00")
    assert (answer.intent, answer.start) == ("accepts", WEDNESDAY)


@pytest.mark.parametrize("intent", ["withdraws", "other-times"])
def test_a_reading_without_a_time_keeps_the_models_explanation(fake, intent):
    answer = read(fake, "Leider nicht.", intent=intent, option=1)
    assert (answer.intent, answer.start, answer.explanation) == (intent, None, "Because.")


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("Gern.", {"intent": "accepts", "option": 4}),
        ("Gern.", {"intent": "accepts", "option": 0}),
        ("Thursday works.", {"intent": "accepts", "option": 1}),
        ("Hm.\n> You may withdraw", {"intent": "withdraws", "quote": "withdraw"}),
        ("Freitag 15:00", {"intent": "proposes", "wall_clock": "soon"}),
        ("Freitag 15:00", {"intent": "proposes", "wall_clock": "2027-01-15 16:00"}),
        ("Freitag 15:00", {"intent": "proposes", "wall_clock": "2026-01-15 15:00"}),
        ("Freitag 15:00", {"intent": "proposes", "wall_clock": "2027-01-15 15:00", "zone": "Mars/Base"}),
        ("Freitag 15:00", {"intent": "proposes", "wall_clock": "2027-01-15 15:00", "zone": "Asia/Tokyo"}),
        (
            "Freitag 15:00",
            {"intent": "proposes", "wall_clock": "2027-01-15 15:00", "guest_zone": "Asia/Tokyo"},
        ),
        ("Friday 3pm, hm", {"intent": "proposes", "wall_clock": "2027-01-16 15:00"}),
        ("Friday 3pm my time", {"intent": "proposes", "wall_clock": "2027-01-15 15:00"}),
        ("28 March 1:30am", {"intent": "proposes", "wall_clock": "2027-03-28 01:30"}),
    ],
)
def test_a_reading_that_the_mail_does_not_bear_out_is_unclear(fake, text, reading):
    answer = read(fake, text, **reading)
    assert (answer.intent, answer.start) == ("unclear", None)
