"""The one door: what leaves, when, and at most once."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest

from greenroom.base.errors import UserError
from greenroom.cases.changing.changes import move
from greenroom.cases.tasks import CaseTask
from greenroom.domain.cases.approval import Verdict
from greenroom.domain.cases.lifecycle import State
from greenroom.domain.replies.sending import Delivery
from greenroom.review import recovery, verdicts
from tests.support.bench import PERSON
from tests.support.mails import bad_pitches, pitch


def draft(bench, verdict, case_id=1):
    with bench.ledger.read() as books:
        return books.drafts.current(case_id)[Verdict(verdict)]


def undo(bench):
    with bench.ledger.write() as books:
        verdicts.undo(books, bench.policy, 1, PERSON)


def test_an_invitation_is_the_approved_text_threaded_under_the_pitch(bench):
    original = pitch()
    bench.receive(original)
    approved = draft(bench, "approve")
    bench.answer(1, "approve")

    (reply,) = bench.sent
    assert (reply["To"], reply["Subject"]) == (approved.recipient, approved.subject)
    assert reply.get_content().strip() == approved.body
    assert reply["In-Reply-To"] == reply["References"] == original["Message-ID"]
    assert len(approved.times) == 3
    assert (reply["Auto-Submitted"], bench.state()) == (None, "invited")


def test_a_verdict_waits_out_the_undo_window_and_can_be_undone(bench):
    bench.decide(bench.receive(pitch()), "decline")
    bench.wait(seconds=50)
    undo(bench)
    bench.wait(hours=1)

    assert (bench.state(), bench.sent) == ("awaiting-review", [])


def test_an_undo_after_the_reply_left_is_told_the_truth(bench):
    bench.answer(bench.receive(pitch()), "decline")

    with pytest.raises(UserError, match=r"Too late.*The decline was sent"):
        undo(bench)


def test_of_many_verdicts_at_once_exactly_one_wins(bench):
    bench.receive(pitch())
    together = threading.Barrier(6)

    def attempt(verdict):
        together.wait()
        try:
            return bench.decide(1, verdict) and verdict
        except UserError:
            return None

    with ThreadPoolExecutor(6) as pool:
        (winner,) = filter(None, pool.map(attempt, ["approve", "decline"] * 3))
    bench.wait(minutes=2)
    assert [reply.get_content().strip() for reply in bench.sent] == [draft(bench, winner).body]


def test_an_edit_voids_the_waiting_verdict(bench):
    case = bench.decide(bench.receive(pitch()), "approve")
    edited = {Verdict.APPROVE: replace(draft(bench, "approve"), body="My own words.")}
    with bench.ledger.write() as books:
        verdicts.edit(books, bench.policy, 1, edited, PERSON, version=case.version)
    bench.wait(minutes=5)
    assert bench.sent == []

    bench.answer(1, "approve")
    assert bench.sent[0].get_content().strip() == "My own words."


def test_a_reply_that_was_changed_after_approval_does_not_leave(bench):
    bench.decide(bench.receive(pitch()), "approve")
    with bench.ledger.write() as books:
        books.outbox.mark(1, Delivery.WAITING, recipient="someone@else.example")
    bench.wait(minutes=2)

    assert (bench.state(), bench.sent) == ("awaiting-review", [])


def test_shadow_sends_nothing_then_or_later_and_offers_the_guest_again(bench):
    bench.switch("shadow")
    bench.receive(pitch(), pitch("Bo Lindgren"))
    bench.decide(2, "decline")
    bench.answer(1, "approve")
    assert bench.states == ["recorded", "recorded"]

    assert bench.switch("review").offered_again == 1
    bench.wait(days=1)
    assert (bench.states, bench.sent) == (["awaiting-review", "recorded"], [])


def test_a_shadow_verdict_still_in_its_undo_window_is_not_sent_after_a_switch(bench):
    bench.switch("shadow")
    bench.decide(bench.receive(pitch()), "decline")
    bench.switch("review")
    bench.wait(minutes=2)

    assert (bench.state(), bench.sent) == ("recorded", [])


def test_a_visit_to_shadow_stops_an_approved_reply_for_good(bench):
    bench.decide(bench.receive(pitch()), "decline")
    bench.switch("shadow")
    bench.switch("review")
    bench.wait(minutes=2)

    assert (bench.state(), bench.sent) == ("recorded", [])


def test_review_mode_sends_no_decline_however_long_it_waits(bench):
    bench.receive(pitch(quality="bad"))
    bench.wait(days=30)

    assert (bench.state(), bench.case().route, bench.sent) == ("awaiting-review", "auto-decline", [])


def test_an_auto_decline_is_held_for_waking_hours_and_marked_automatic(bench):
    bench.switch("auto")
    bench.clock.advance(hours=9)
    bench.receive(pitch(quality="bad"))
    bench.wait(hours=14, minutes=50)
    assert (bench.state(), bench.sent) == ("held", [])

    bench.wait(minutes=20)
    assert (bench.state(), bench.sent[0]["Auto-Submitted"]) == ("declined", "auto-replied")


def test_leaving_auto_turns_held_declines_into_cards(bench):
    bench.switch("auto")
    bench.receive(pitch(quality="bad"))
    bench.switch("review")
    bench.switch("auto")
    bench.wait(days=1)

    assert (bench.state(), bench.case().card_number, bench.sent) == ("awaiting-review", 1, [])


def test_a_person_can_overrule_a_held_decline(bench):
    bench.switch("auto")
    bench.decide(bench.receive(pitch(quality="bad")), "approve")
    bench.wait(days=1)

    assert [reply.get_content().strip() for reply in bench.sent] == [draft(bench, "approve").body]


def test_a_pause_holds_replies_until_it_ends(bench):
    bench.pause()
    bench.answer(bench.receive(pitch()), "approve")
    assert bench.sent == []

    bench.pause(False)
    bench.work()
    assert len(bench.sent) == 1


@pytest.mark.parametrize(
    ("cap", "senders", "window"),
    [
        ("GREENROOM_REPLIES_PER_HOUR", "pr@agency{}.example", {"minutes": 61}),
        ("GREENROOM_REPLIES_PER_SENDER", "pr@agency.example", {"hours": 25}),
        ("GREENROOM_REPLIES_PER_DOMAIN", "robot{}@agency.example", {"hours": 25}),
    ],
)
def test_mail_over_a_cap_waits_and_the_host_is_told_once(new_bench, database_url, cap, senders, window):
    bench = new_bench(mode="auto", GREENROOM_DECLINE_HOLD_SECONDS=0, DATABASE_URL=database_url, **{cap: 2})
    bench.receive(*(pitch(f"Guest Number{n}", "bad", sender=senders.format(n)) for n in range(4)))
    assert (len(bench.sent), len(bench.problems)) == (2, 1)
    assert "cap of 2" in bench.problems[0]

    bench.wait(**window)
    assert (len(bench.sent), bench.problems) == (4, [])


def test_a_dropped_connection_after_the_data_is_unconfirmed_and_never_resent(bench):
    bench.smtp.drop_next()
    bench.answer(bench.receive(pitch()), "approve")
    bench.wait(days=1)
    assert (bench.state(), len(bench.sent)) == ("unconfirmed", 1)

    with bench.ledger.write() as books:
        recovery.confirm_sent(books, 1, PERSON)
    assert (bench.state(), len(bench.sent)) == ("invited", 1)


def test_retrying_an_unconfirmed_reply_needs_a_fresh_verdict(bench):
    bench.smtp.drop_next()
    bench.answer(bench.receive(pitch()), "approve")
    bench.retry(1)
    bench.wait(hours=1)

    assert (bench.state(), len(bench.sent)) == ("awaiting-review", 1)


def test_a_worker_that_died_while_sending_leaves_the_reply_unconfirmed(bench):
    bench.decide(bench.receive(pitch()), "approve")
    bench.clock.advance(minutes=2)
    with bench.ledger.write() as books:
        books.tasks.claim(CaseTask.SEND, timedelta(minutes=2))
        books.outbox.mark(1, Delivery.SENDING)
        move(books, books.cases.get(1), State.SENDING, "sending")
    bench.wait(minutes=3)

    assert (bench.state(), bench.sent) == ("unconfirmed", [])


def test_a_temporary_refusal_is_retried(bench):
    bench.smtp.refuse_next(451)
    bench.decide(bench.receive(pitch()), "approve")
    bench.clock.advance(minutes=2)
    bench.work(hurry=True)

    assert (bench.state(), len(bench.sent)) == ("invited", 1)


def test_a_permanent_refusal_quarantines_and_retry_sends_the_approved_text(bench):
    bench.smtp.refuse_next(550, "5.1.1 No such user", at="RCPT")
    bench.answer(bench.receive(pitch()), "approve")
    assert (bench.state(), bench.sent) == ("quarantined", [])
    assert "No such user" in bench.case().note

    bench.retry(1)
    bench.work()
    assert (bench.state(), len(bench.sent)) == ("invited", 1)


def test_a_mail_server_that_is_down_is_waited_for(bench):
    bench.smtp.stop()
    bench.decide(bench.receive(pitch()), "approve")
    for _ in range(4):
        bench.wait(minutes=2)
    assert (bench.state(), len(bench.problems)) == ("decided", 1)

    bench.smtp.start()
    bench.work()
    assert (bench.state(), len(bench.sent), bench.problems) == ("invited", 1, [])


def test_three_workers_on_one_database_answer_each_mail_once(new_bench, database_url):
    bench = new_bench(mode="auto", GREENROOM_DECLINE_HOLD_SECONDS=0, DATABASE_URL=database_url)
    bench.store(*bad_pitches(25))
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: bench.work(), range(3)))

    assert len({reply["To"] for reply in bench.sent}) == len(bench.sent) == 25
    assert bench.judges.calls.count("decide") == 25


def test_without_smtp_a_reply_is_written_and_not_called_sent(new_bench):
    bench = new_bench(SMTP_URL=None)
    bench.answer(bench.receive(pitch()), "approve")

    (written,) = (bench.home / ".greenroom/outbox").glob("*.eml")
    with bench.ledger.read() as books:
        assert (books.outbox.get(1).status, books.outbox.get(1).written_to) == ("written", str(written))
