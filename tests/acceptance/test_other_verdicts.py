"""The less usual answers to a case, through the real command."""

import pytest

from tests.support.mails import HOST
from tests.support.process import Greenroom
from tests.support.sample import sample_pitch
from tests.support.smtp import SmtpServer


@pytest.fixture
def smtp():
    with SmtpServer() as server:
        yield server


@pytest.fixture
def greenroom(tmp_path, smtp):
    """With one pitch that waits for a verdict."""
    greenroom = Greenroom(tmp_path, SMTP_URL=smtp.url, GREENROOM_FROM=HOST)
    greenroom("mode", "review")
    greenroom.ingest(sample_pitch("Wanjiru"))
    greenroom("run", "--until-idle")
    return greenroom


def test_resort_moves_a_case_to_another_desk_and_withdraws_its_invitation(greenroom):
    greenroom("resort", 1, "bug")
    greenroom("run", "--until-idle")

    (case,) = greenroom.json("list")
    assert (case["kind"], case["route"], case["state"]) == ("bug", "engineering", "awaiting-review")
    assert "no answer to what case 1 asks" in greenroom.complaint("decide", 1, "approve")


def test_a_waitlisted_guest_is_sent_nothing_and_can_be_brought_back(greenroom, smtp):
    greenroom("decide", 1, "waitlist")
    greenroom("run", "--until-idle")
    assert (greenroom.states, smtp.messages) == (["waitlisted"], [])

    greenroom("retry", 1)
    assert greenroom.states == ["awaiting-review"]


def test_was_sent_settles_an_unconfirmed_reply_without_a_second_mail(greenroom, smtp):
    assert "no reply to confirm" in greenroom.complaint("decide", 1, "was-sent")
    smtp.drop_next()
    greenroom("decide", 1, "decline")
    greenroom("run", "--until-idle")
    assert "greenroom decide 1 was-sent" in greenroom("show", 1)

    greenroom("decide", 1, "was-sent")
    greenroom("run", "--until-idle")
    assert (greenroom.states, len(smtp.messages)) == (["declined"], 1)


def test_show_offers_the_commands_that_fit_the_cases_state(greenroom):
    assert "greenroom decide 1 waitlist" in greenroom("show", 1)
    greenroom("decide", 1, "approve")
    greenroom("run", "--until-idle")

    shown = greenroom("show", 1)
    assert ("greenroom cancel 1" in shown, "greenroom decide" in shown) == (True, False)
