import random
from dataclasses import astuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.trust.simulation import Taste, alarm_at, looks, misses, one_week
from greenroom.autonomy.bounds import (
    Trial,
    first_alarm,
    lower_bound,
    rules_out,
    successes_needed,
    upper_bound,
)
from greenroom.autonomy.sampling import fair_samples, lost_trials, wrong_trials
from greenroom.autonomy.totals import TrialSums
from greenroom.evaluation.estimates import calibration_error, correlation, share

RIGHT, WRONG = Trial(False), Trial(True)


def test_without_evidence_nothing_is_promised():
    assert (upper_bound(0, 0), upper_bound(5, 0), lower_bound([])) == (1, 1, 0)


@given(st.integers(0, 200), st.integers(1, 5000))
def test_the_bound_is_above_what_was_seen_and_moves_the_right_way(mistakes, successes):
    bound = upper_bound(mistakes, successes)

    assert mistakes / (mistakes + successes) < bound <= upper_bound(mistakes + 1, successes)
    assert upper_bound(mistakes, successes + 1) <= bound


@given(st.integers(0, 30), st.integers(0, 300))
def test_the_evidence_said_to_be_missing_is_just_enough(mistakes, successes):
    missing = successes_needed(mistakes, successes, 0.05)

    assert rules_out(0.05, mistakes, successes + missing)
    assert not missing or not rules_out(0.05, mistakes, successes + missing - 1)


@pytest.mark.parametrize("rate", [0.02, 0.05, 0.3])
def test_the_exact_chance_of_ever_promising_too_much_is_under_five_percent(rate):
    still_honest, misled = {0: 1.0}, 0.0
    for seen in range(1, 601):
        following = {}
        for mistakes, chance in still_honest.items():
            for count, step in ((mistakes, 1 - rate), (mistakes + 1, rate)):
                following[count] = following.get(count, 0) + chance * step
        still_honest = {k: p for k, p in following.items() if p > 1e-12 and not rules_out(rate, k, seen - k)}
        misled = 1 - sum(still_honest.values())

    assert 0.02 < misled <= 0.05


def test_a_long_good_record_does_not_hide_a_change():
    assert first_alarm([RIGHT] * 2000, 0.05) is None
    assert 2000 < first_alarm([RIGHT] * 2000 + [WRONG, RIGHT] * 20, 0.05) < 2025


def test_one_mistake_sounds_no_alarm():
    assert first_alarm([WRONG], 0.05) is None


def test_the_simulation_reads_the_same_rates_as_the_report():
    draw = random.Random(3)
    weeks = [one_week(draw, week, Taste(0.5), rate) for week, rate in enumerate([None, 0.3, 0.1, 0.1])]
    pitches = [pitch for week in weeks for pitch in week]
    answered = [at for at, pitch in enumerate(pitches, 1) if pitch.verdict]

    for at, (wrong, lost) in list(zip(answered, looks(weeks), strict=True))[::9]:
        samples = fair_samples(pitches[:at])
        assert astuple(wrong) == pytest.approx(astuple(TrialSums.of(wrong_trials(samples)).rate))
        assert astuple(lost) == pytest.approx(astuple(TrialSums.of(lost_trials(samples)).rate))


def test_in_auto_the_bound_on_lost_guests_holds_where_a_plain_one_fails():
    draw, taste = random.Random(1), Taste(0.5)
    runs = [misses([one_week(draw, week, taste, 0.1) for week in range(12)], taste) for _ in range(100)]

    assert sum(lost for _, lost, _ in runs) <= 5 < sum(plain for _, _, plain in runs)


def test_losing_half_of_the_good_guests_ends_auto_although_few_declines_are_wrong():
    draw, taste = random.Random(2), Taste(0.5)

    assert taste.wrong_rate < 0.04
    assert alarm_at([one_week(draw, week, taste, 0.3) for week in range(20)])


def test_the_intervals_of_eval_match_textbook_values():
    assert astuple(share([True] * 81 + [False] * 182))[1:3] == pytest.approx((0.2553, 0.3662), abs=1e-4)
    pairs = [(1, 2), (2, 1), (3, 4), (4, 3), (5, 5)]
    assert astuple(correlation(pairs))[:3] == pytest.approx((0.8, -0.2796, 0.9862), abs=1e-4)
    assert calibration_error([(0.9, True)] * 6 + [(0.9, False)] * 4).value == pytest.approx(0.3)
    assert (share([]), correlation([(1, 1)] * 9), calibration_error([])) == (None, None, None)
