"""Do the bounds hold when they are read after every verdict, and how soon is a change of taste caught?

python -m benchmarks.trust.simulation [RUNS]

An inbox of 20 pitches a day, 1 in 20 of them good, where 70% of the bad ones are auto-declined.
"""

import math
import random
import statistics
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from greenroom.autonomy.bounds import RISK, Trial, first_alarm, rules_out
from greenroom.autonomy.sampling import Rate, Sample, fair_samples, lost_trials, wrong_trials
from greenroom.autonomy.settings import AutonomySettings
from greenroom.domain.cases.approval import Actor, Approval, Verdict, Via
from greenroom.domain.mode import Mode
from greenroom.domain.records.track_record import RoutedPitch
from greenroom_agents.contracts import Recommendation

PER_DAY, GOOD, HANDLED_ALONE = 20, 0.05, 0.7
PER_WEEK = 7 * PER_DAY
MONDAY = datetime(2027, 1, 4, tzinfo=UTC)
LIMITS = AutonomySettings()
_YES, _NO = (
    Approval(verdict, Actor("host", Via.BUTTON), MONDAY, 1, "", False)
    for verdict in (Verdict.APPROVE, Verdict.DECLINE)
)


@dataclass(frozen=True)
class Taste:
    lost: float
    """The share of good guests that the router auto-declines."""
    newly_wanted: float = 0
    """The share of once rightly declined pitches that the host has come to want."""

    @property
    def _mistakes(self) -> float:
        return GOOD * self.lost + (1 - GOOD) * HANDLED_ALONE * self.newly_wanted

    @property
    def wrong_rate(self) -> float:
        return self._mistakes / (GOOD * self.lost + (1 - GOOD) * HANDLED_ALONE)

    @property
    def lost_rate(self) -> float:
        return self._mistakes / (self._mistakes + GOOD * (1 - self.lost))


def one_week(
    draw: random.Random, week: int, taste: Taste, spot_check_rate: float | None
) -> list[RoutedPitch]:
    """Without a rate it is a week in shadow, where the host answers everything."""
    pitches, at = [], MONDAY + timedelta(weeks=week)
    mode = Mode.SHADOW if spot_check_rate is None else Mode.AUTO
    for number in range(week * PER_WEEK, (week + 1) * PER_WEEK):
        good = draw.random() < GOOD
        declined = draw.random() < (taste.lost if good else HANDLED_ALONE)
        good = good or (declined and draw.random() < taste.newly_wanted)
        drawn = draw.random() < (spot_check_rate or 0)
        rules = ("spot-check",) * drawn + ("confident-decline" if declined else "unsure",)
        verdict = (_YES if good else _NO) if mode is Mode.SHADOW or drawn or not declined else None
        pitches.append(
            RoutedPitch(number, at, mode, spot_check_rate or 0, Recommendation.DECLINE, rules, verdict)
        )
    return pitches


def looks(weeks: Sequence[Sequence[RoutedPitch]]) -> Iterator[tuple[Rate, Rate]]:
    """The report's two rates after each verdict.

    Running totals stand in for reading the whole record each time; a test holds the two against each other.
    """
    checked = wrong = kept = 0
    past_declines = past_wrong = past_worth = 0.0
    for pitches in weeks:
        routed = checked_now = wrong_now = kept_now = 0
        nominal = pitches[0].spot_check_rate if pitches[0].mode is Mode.AUTO else 1
        for pitch in pitches:
            declined, wanted, is_seen = pitch.auto_declined, pitch.verdict is _YES, pitch.verdict is not None
            routed += declined
            checked_now += declined and is_seen
            wrong_now += declined and wanted
            kept_now += wanted and not declined
            chance = checked_now / routed if routed else nominal
            declines = past_declines + (routed if checked_now else 0)
            mistakes = past_wrong + (wrong_now / chance if wrong_now else 0)
            worth = past_worth + kept_now * chance
            if is_seen:
                k, n, good = wrong + wrong_now, checked + checked_now, kept + kept_now
                yield (
                    Rate(k, n, n - k, mistakes / declines if n else None),
                    Rate(k, k + good, worth, mistakes / (mistakes + good) if k + good else None),
                )
        checked, wrong, kept = checked + checked_now, wrong + wrong_now, kept + kept_now
        past_declines, past_wrong, past_worth = declines, mistakes, worth


def misses(weeks: Sequence[Sequence[RoutedPitch]], taste: Taste) -> tuple[bool, bool, bool]:
    """Whether each bound was ever below the truth, and the same for Clopper-Pearson on the first rate."""
    rates = list(looks(weeks))
    wrong, lost = ({pair[side] for pair in rates} for side in (0, 1))
    return (
        any(rules_out(taste.wrong_rate, *rate.counts) for rate in wrong),
        any(rules_out(taste.lost_rate, *rate.counts) for rate in lost),
        any(_clopper_pearson_rules_out(taste.wrong_rate, rate.mistakes, rate.seen) for rate in wrong),
    )


def alarm_at(weeks: Sequence[Sequence[RoutedPitch]]) -> int | None:
    """The number of the pitch whose verdict ends auto mode."""
    samples = fair_samples([pitch for week in weeks for pitch in week])

    def pitch_of(checked: Sequence[tuple[Sample, Trial]], limit: float) -> int | None:
        count = first_alarm((trial for _, trial in checked), limit)
        return None if count is None else checked[count - 1][0].pitch.case_id

    found = (
        pitch_of(wrong_trials(samples), LIMITS.max_wrong_rate),
        pitch_of(lost_trials(samples), LIMITS.max_lost_rate),
    )
    return min((number for number in found if number is not None), default=None)


def _clopper_pearson_rules_out(rate: float, mistakes: int, seen: int) -> bool:
    if mistakes >= rate * seen:
        return False
    term = total = (1 - rate) ** seen
    for count in range(mistakes):
        term *= (seen - count) / (count + 1) * rate / (1 - rate)
        total += term
    return total <= RISK


def print_coverage(runs: int) -> None:
    print("Runs in which a bound was ever below the truth (the promise: at most 5%)")
    for name, rates in {
        "12 weeks of shadow": [None] * 12,
        "2 of shadow, 24 of auto": [None] * 2 + [0.1] * 24,
    }.items():
        for taste in (Taste(0.1), Taste(0.3), Taste(0.7)):
            draw = random.Random(f"{name} {taste.lost}")
            found = [
                misses([one_week(draw, week, taste, rate) for week, rate in enumerate(rates)], taste)
                for _ in range(runs)
            ]
            wrong, lost, plain = (sum(column) / runs for column in zip(*found, strict=True))
            print(
                f"  {name}, {_rates(taste)}: wrong {wrong:.1%}, lost {lost:.1%}, Clopper-Pearson {plain:.1%}"
            )


def print_false_alarms(runs: int) -> None:
    print("Fall-backs in 26 weeks of auto without a change")
    for taste in (Taste(0.02), Taste(LIMITS.max_lost_rate)):
        draw = random.Random(taste.lost)
        alarms = [alarm_at([one_week(draw, week, taste, 0.1) for week in range(26)]) for _ in range(runs)]
        print(f"  {_rates(taste)}: {sum(alarm is not None for alarm in alarms) / runs:.1%}")


def print_delays(runs: int) -> None:
    print("Days from a change, after 4 good weeks of auto, to the fall-back (followed for 26 weeks)")
    for after in (Taste(0.02, 0.4), Taste(0.02, 0.2), Taste(0.02, 0.1), Taste(0.5)):
        for rate in (0.1, 0.3):
            draw = random.Random(f"{after} {rate}")
            alarms = [
                alarm_at(
                    [one_week(draw, week, Taste(0.02) if week < 4 else after, rate) for week in range(30)]
                )
                for _ in range(runs)
            ]
            days = sorted(math.inf if at is None else (at - 4 * PER_WEEK) / PER_DAY for at in alarms)
            print(
                f"  {_rates(after)}, spot checks {rate:.0%}: median {statistics.median(days):.0f}, "
                f"9 in 10 by {days[runs * 9 // 10]:.0f}, caught {sum(map(math.isfinite, days)) / runs:.0%}"
            )


def _rates(taste: Taste) -> str:
    return f"{taste.wrong_rate:.1%} wrong, {taste.lost_rate:.0%} lost"


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 1000
    print_coverage(count)
    print_false_alarms(count)
    print_delays(count // 5)
