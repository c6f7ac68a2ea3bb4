"""Each thing that is asked of the host waits its turn, and disturbs nothing else."""

from greenroom.domain.cases.approval import Draft
from tests.conversations.steps import PAT, book, invite, open_questions, say


def test_a_time_and_a_question_in_one_mail_are_asked_in_turn(bench):
    offered = invite(bench)
    say(bench, "The second one works for us. Will it be filmed?")
    assert sorted(open_questions(bench)) == ["reply", "time"]

    bench.answer(1, "approve")
    assert (bench.state(), bench.case().question) == ("awaiting-review", "reply")
    bench.answer(1, "ask", written=Draft(PAT, "Re: it", "Sound only."))
    assert (bench.state(), bench.case().booking.booked, len(bench.sent)) == ("booked", offered[1], 3)


def test_a_time_stays_booked_for_others_while_a_question_is_open(bench):
    start = book(bench)
    say(bench, "How do I join?")

    assert bench.state() == "awaiting-review"
    assert start not in invite(bench, "Bo Lindgren", sender="sam@other.example")


def test_a_booked_guest_who_was_offered_other_times_can_take_one(bench):
    old = book(bench)
    say(bench, "Something has come up. Could we find another day?")
    bench.answer(1, "decline")
    offered = bench.case().booking.offered
    say(bench, "The first one works.")
    bench.answer(1, "approve")

    assert bench.case().booking.booked == offered[0] != old


def test_a_withdrawal_takes_back_the_verdict_on_their_time(bench):
    invite(bench)
    say(bench, "The second one works for us.")
    bench.decide(1, "approve")
    say(bench, "I am sorry, but Ada has to withdraw from the show.")
    bench.wait(minutes=5)

    assert (len(bench.sent), open_questions(bench)) == (1, ["cancellation"])
