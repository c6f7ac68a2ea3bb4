"""Which verdicts count as evidence, and what the host is told."""

import random

import pytest

from greenroom.domain.cases.approval import Approval, Question, Verdict
from greenroom.domain.records.track_record import hosts_verdict, wants_the_guest
from greenroom.review import verdicts
from greenroom.triage.desks import resort
from greenroom_agents.contracts import Kind
from tests.support.bench import PERSON, TUESDAY_MORNING
from tests.support.hosts import answer, mode, receive, trust
from tests.support.slack import text_of


@pytest.fixture
def shadow(new_bench, database_url):
    return new_bench(mode="shadow", DATABASE_URL=database_url)


@pytest.fixture
def auto(new_bench, database_url):
    """Every would-be auto-decline is drawn for a spot check."""
    return new_bench(mode="auto", DATABASE_URL=database_url, GREENROOM_SPOT_CHECK_RATE=1)


def test_a_new_install_is_told_what_evidence_is_missing(slack_bench):
    told = slack_bench.command("report")

    for words in ("Good guests lost: unknown", "7 more days", "72 more checks", "10 more needed"):
        assert words in told


def test_a_clean_week_in_shadow_earns_auto_and_one_lost_guest_undoes_it(new_bench):
    bench = new_bench(mode="shadow", GREENROOM_MAX_WRONG_RATE=0.2, GREENROOM_MIN_GOOD_GUESTS=3)
    answer(bench, receive(bench, 30), "decline")
    answer(bench, receive(bench, 3, "good"), "approve")
    assert trust(bench).concerns == ("Under 7 days in shadow: 7 more days needed.",)

    bench.wait(days=7)
    assert (trust(bench).concerns, trust(bench).lines()[-1]) == ((), "The evidence supports auto mode.")

    answer(bench, receive(bench, 1), "approve")
    assert "1 good guest would have been lost: case 34." in trust(bench).concerns


def test_a_likely_decline_that_is_moved_to_a_desk_was_a_wrong_one(shadow):
    moved, right = receive(shadow, 2)
    answer(shadow, [right], "decline")
    with shadow.ledger.write() as books:
        resort(books, moved, Kind.BUG, PERSON)
    shadow.wait(days=4)

    report = trust(shadow)
    assert (report.wrong.mistakes, report.wrong.seen, report.lost.seen, report.overdue) == (1, 2, 0, 0)


def test_a_bound_of_everything_is_not_offered_as_a_promise(new_bench):
    bench = new_bench(mode="auto")
    receive(bench, 1)
    answer(bench, receive(bench, 1, "good"), "approve")

    assert "sets no bound" in trust(bench).findings()[0]


def test_only_days_in_shadow_after_the_first_pitch_count(shadow):
    shadow.wait(days=30)
    receive(shadow, 1)
    shadow.wait(days=2)
    shadow.switch("review")
    shadow.wait(days=9)

    assert trust(shadow).shadow_days == pytest.approx(2, abs=0.01)


def test_an_undone_verdict_is_no_evidence_and_one_given_in_shadow_outlives_the_switch(shadow):
    slip, wanted = receive(shadow, 2)
    answer(shadow, [slip, wanted], "approve")
    with shadow.ledger.write() as books:
        verdicts.undo(books, shadow.policy, slip, PERSON)
    shadow.decide(slip, "decline")
    shadow.switch("review")

    report = trust(shadow)
    assert (report.wrong.seen, report.lost_cases, report.agreement) == (2, (wanted,), 0.5)


def test_taking_over_says_nothing_and_not_a_pitch_is_a_mistake_but_no_lost_guest(shadow):
    first, second = receive(shadow, 2)
    shadow.decide(first, "takeover")
    shadow.decide(second, "not-a-pitch")

    report = trust(shadow)
    assert (report.wrong.seen, report.wrong.mistakes, report.lost.seen) == (1, 1, 0)


def test_a_guest_put_on_the_waitlist_was_wanted():
    waitlisted = Approval(Verdict.WAITLIST, PERSON, TUESDAY_MORNING, 1, None, False)
    other_times = Approval(Verdict.DECLINE, PERSON, TUESDAY_MORNING, 2, "", False, question=Question.TIME)

    assert wants_the_guest(hosts_verdict([other_times, waitlisted]))


def test_a_list_ended_with_decline_the_rest_is_no_sample_but_its_lost_guest_is_named(slack_bench):
    bench = slack_bench
    picked, junk, *_ = receive(bench, 6)
    answer(bench, receive(bench, 2, "good"), "approve")
    answer(bench, [picked], "approve")
    bench.decide(junk, "decline")
    bench.work()
    bench.tap(bench.post_with("Likely declines"), "Decline the rest")

    report = trust(bench)
    assert (report.wrong.seen, report.wrong_upper, report.lost_upper) == (0, 1, 1)
    assert (report.left_out, report.lost_cases) == (6, (picked,))
    assert "line by line" in bench.command("report")


def test_likely_declines_left_unanswered_are_a_concern(shadow):
    answer(shadow, receive(shadow, 5)[:2], "decline")
    shadow.wait(days=4)

    assert "3 likely declines went unanswered, and may hide mistakes." in trust(shadow).concerns


def test_rescues_move_neither_the_bounds_nor_the_mode(new_bench):
    bench = new_bench(mode="auto")
    held = receive(bench, 5)
    for case_id in held:
        bench.retry(case_id)
    answer(bench, held, "approve")
    bench.wait(minutes=2)

    report = trust(bench)
    assert (report.wrong.seen, report.lost.seen, report.lost_cases, mode(bench)) == (
        0,
        0,
        tuple(held),
        "auto",
    )


def test_a_spot_check_stands_for_the_declines_that_nobody_saw(new_bench):
    bench = new_bench(mode="shadow", GREENROOM_SPOT_CHECK_RATE=0.25)
    answer(bench, receive(bench, 10), "decline")
    bench.switch("auto")
    random.seed(1)
    drawn = [case_id for case_id in receive(bench, 20) if bench.state(case_id) == "awaiting-review"]
    answer(bench, drawn[:1], "approve")
    answer(bench, drawn[1:2], "decline")

    report = trust(bench)
    assert (report.wrong.mistakes, report.wrong.seen) == (1, 12)
    assert report.wrong_rate == pytest.approx(10 / 30)
    assert report.wrong_upper > 0.6


def test_good_guests_prove_nothing_while_no_decline_is_checked(new_bench):
    bench = new_bench(mode="auto")
    receive(bench, 3)
    answer(bench, receive(bench, 12, "good"), "approve")

    assert (trust(bench).lost.seen, trust(bench).lost_upper) == (12, 1)


def test_mistakes_in_spot_checks_end_auto_once_they_can_no_longer_be_undone(auto):
    answer(auto, receive(auto, 5), "decline")
    wrong = receive(auto, 4)
    answer(auto, wrong, "approve")
    auto.work()
    assert mode(auto) == "auto"

    auto.wait(minutes=2)
    assert mode(auto) == "review"
    assert ["switched itself off" in problem for problem in auto.problems] == [True]
    assert (trust(auto).wrong.seen, trust(auto).lost_cases) == (4, tuple(wrong))

    auto.switch("auto")
    auto.wait(minutes=2)
    assert (mode(auto), auto.problems) == ("auto", [])


def test_answered_audits_can_end_auto_and_held_declines_then_wait_for_a_person(new_bench):
    bench = new_bench(mode="auto", slack=True)
    sent = receive(bench, 4)
    bench.wait(hours=5)
    (held,) = receive(bench, 1)
    with bench.ledger.write() as books:
        books.digests.add_audits("week", sent, 1)
        for case_id in sent[:3]:
            books.digests.answer_audit(case_id, wrong=True, by="UANN")
    bench.work()

    assert (mode(bench), bench.state(held), trust(bench).wrong.seen) == ("review", "awaiting-review", 3)
    assert "your limit is 5%" in text_of(bench.post_with("switched itself off"))
