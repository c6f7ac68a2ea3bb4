from datetime import timedelta

import pytest

from tests.conversations.steps import PAT, book, cast_of, open_questions, say
from tests.support.mails import calendar_reply
from tests.support.slack import action_ids, text_of


@pytest.fixture
def booked(slack_bench):
    book(slack_bench)
    return slack_bench


def test_a_yes_is_a_tick_and_no_card(booked):
    cards = len(booked.posts)
    booked.receive(calendar_reply(booked.sent[1], PAT, "ACCEPTED"))

    assert (booked.states, cast_of(booked).get(PAT).rsvp, len(booked.posts)) == (
        ["booked"],
        "accepted",
        cards,
    )


def test_a_no_is_asked_with_no_draft_and_a_later_yes_takes_it_back(booked):
    start = booked.case().booking.booked
    booked.receive(calendar_reply(booked.sent[1], PAT, "DECLINED"))
    assert "declined the calendar invitation" in text_of(booked.card())
    assert "approve" not in action_ids(booked.card())
    assert (booked.case().stage, booked.case().booking.booked) == ("booked", start)

    booked.receive(calendar_reply(booked.sent[1], PAT, "ACCEPTED"))
    assert (booked.states, open_questions(booked)) == (["booked"], [])


def test_a_counter_proposal_moves_it_once_approved_and_an_answer_to_the_old_time_is_ignored(booked):
    old, invitation = booked.case().booking.booked, booked.sent[1]
    new = old + timedelta(days=7)
    booked.receive(calendar_reply(invitation, PAT, "COUNTER", start=new))
    assert (booked.state(), booked.case().booking.booked) == ("awaiting-review", old)

    booked.answer(1, "approve")
    booked.receive(calendar_reply(invitation, PAT, "DECLINED"))
    assert (booked.states, booked.case().booking.booked) == (["booked"], new)


def test_a_counter_proposal_from_someone_who_was_not_invited_drafts_nothing(booked):
    start = booked.case().booking.booked
    booked.receive(
        calendar_reply(booked.sent[1], "kim@x.example", "COUNTER", start=start + timedelta(days=7))
    )

    assert (open_questions(booked), "approve" in action_ids(booked.card())) == (["contact"], False)


def test_a_question_typed_with_a_yes_is_asked(booked):
    booked.receive(calendar_reply(booked.sent[1], PAT, "ACCEPTED", comment="Do I need headphones?"))

    assert (open_questions(booked), booked.case().stage) == (["reply"], "booked")


def test_an_open_question_survives_a_yes(booked):
    say(booked, "Is the recording on video?")
    booked.receive(calendar_reply(booked.sent[1], PAT, "ACCEPTED"))

    assert open_questions(booked) == ["reply"]


def test_a_question_that_is_only_in_the_body_is_asked(booked):
    reply = calendar_reply(booked.sent[1], PAT, "TENTATIVE")
    reply.get_body(("plain",)).set_content("I am in hospital that week. Could we do February instead?")
    booked.receive(reply)

    assert (booked.state(), booked.case().stage) == ("awaiting-review", "booked")
