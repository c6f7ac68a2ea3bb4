"""The clock jumps by a year, and is put right."""

import threading
from datetime import UTC, datetime, timedelta

import pytest
from apscheduler.schedulers.background import BackgroundScheduler

from greenroom.cases.tasks import CaseTask
from greenroom.conversations import host_questions
from greenroom.review import verdicts
from greenroom.runtime.service import _bring_forward
from greenroom.wiring.service import build_service
from tests.support.bench import ANN, PERSON
from tests.support.mails import bad_pitches, pitch
from tests.support.slack import text_of

YEAR = 364


@pytest.fixture
def bench(new_bench, database_url, monkeypatch):
    monkeypatch.setattr("greenroom.wiring.digest.draw_chart", lambda _digest: b"chart")
    bench = new_bench(slack=True, DATABASE_URL=database_url, GREENROOM_REPLIES_PER_HOUR=1)
    bench.receive(pitch())
    return bench


def digests(bench):
    return sum(each["metadata"]["event_payload"]["key"].startswith("digest:") for each in bench.posts)


def test_each_week_has_its_digest_again_and_so_has_the_week_that_was_visited(bench):
    bench.wait(days=7)
    bench.wait(days=YEAR)
    bench.wait(days=-YEAR)
    assert digests(bench) == 2
    bench.wait(days=7)
    assert digests(bench) == 3
    bench.wait(days=YEAR - 7)
    assert digests(bench) == 4


@pytest.mark.parametrize("was_running", [True, False])
def test_a_verdict_given_meanwhile_goes_out_after_its_undo_window(bench, was_running):
    bench.clock.advance(days=YEAR)
    bench.decide(1, "decline")
    if was_running:
        bench.work()
    bench.wait(days=-YEAR)
    assert bench.sent == []
    bench.wait(minutes=2)
    assert len(bench.sent) == 1


def test_a_reply_sent_meanwhile_fills_the_hourly_cap_for_an_hour(bench):
    bench.wait(days=YEAR)
    bench.answer(bench.receive(*bad_pitches(1)), "decline")
    bench.wait(days=-YEAR)
    bench.decide(1, "decline")
    bench.wait(minutes=61)
    assert len(bench.sent) == 2


def test_a_card_that_was_redrawn_meanwhile_offers_this_years_times_and_takes_a_reaction(bench):
    bench.wait(days=YEAR)
    bench.wait(days=-YEAR)
    bench.clock.advance(seconds=1)
    bench.slack.react(ANN, bench.card(), "white_check_mark")
    bench.wait(minutes=2)
    assert bench.state() == "invited"
    assert max(bench.case().proposed_times) < bench.clock() + timedelta(days=30)


def test_the_lease_of_a_process_that_died_meanwhile_ends(bench):
    bench.clock.advance(days=YEAR)
    (case_id,) = bench.store(*bad_pitches(1))
    with bench.ledger.write() as books:
        assert books.tasks.claim(CaseTask.TRIAGE, timedelta(seconds=120))
    bench.wait(days=-YEAR)
    assert bench.state(case_id) == "received"
    bench.wait(minutes=3)
    assert bench.state(case_id) == "awaiting-review"


def test_what_is_really_ahead_keeps_its_date(bench):
    bench.answer(1, "approve")
    with bench.ledger.write() as books:
        host_questions.pick_time(books, bench.policy, 1, bench.case().proposed_times[-1], PERSON)
    bench.decide(1, "approve")
    bench.wait(hours=2)
    start, later = bench.case().booking.booked, bench.receive(pitch("Bo Lindqvist", sender="bo@home.example"))
    bench.wait(days=YEAR)
    bench.wait(days=-YEAR)
    with bench.ledger.write() as books:
        day, version = bench.clock().date() + timedelta(days=100), books.cases.get(later).version
        verdicts.put_off(books, bench.policy, later, day, PERSON, version=version)
    bench.wait(days=30)
    bench.wait(days=-30)
    assert (bench.state(later), bench.case().booking.booked) == ("later", start)

    bench.wait(seconds=(start - bench.clock()).total_seconds() - 3600)
    assert any("Recording: Ada Okafor" in text_of(each) for each in bench.posts)


def test_the_scheduler_does_not_wait_for_the_year_to_pass():
    ticker, now = BackgroundScheduler(timezone="UTC"), datetime.now(UTC)
    job = ticker.add_job(list, "interval", seconds=10, next_run_time=now + timedelta(days=YEAR))
    _bring_forward(job)
    assert job.next_run_time < now + timedelta(days=1)


def test_a_held_decline_keeps_its_wait_when_a_clock_that_was_behind_is_put_right(new_bench):
    bench = new_bench(mode="auto")
    bench.answer(bench.receive(pitch()), "approve")
    bench.wait(days=-YEAR)
    bench.receive(*bad_pitches(1))
    bench.wait(days=YEAR, minutes=5)
    assert (bench.states, bench.case().booking.holds_until > bench.clock()) == (["invited", "held"], True)
    bench.wait(hours=4)
    assert bench.states == ["invited", "declined"]


def test_nothing_falls_due_by_a_leap_while_greenroom_runs(new_bench):
    bench = new_bench(mode="auto")
    bench.answer(bench.receive(pitch()), "approve")
    bench.receive(*bad_pitches(1))
    running = build_service(bench.parts)
    bench.clock.advance(days=YEAR)
    running.worker.run_until_idle(threading.Event())
    assert (bench.states, len(bench.sent)) == (["invited", "held"], 1)
    bench.wait(days=-YEAR)
    bench.wait(hours=4)
    assert bench.states == ["invited", "declined"]
