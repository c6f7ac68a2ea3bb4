"""When the checks made in auto mode show that it must stop."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate

from greenroom.autonomy.bounds import first_alarm, lower_bound
from greenroom.autonomy.sampling import fair_samples, lost_trials, wrong_trials
from greenroom.autonomy.settings import AutonomySettings
from greenroom.domain.records.track_record import RoutedPitch


@dataclass(frozen=True)
class Alarm:
    reason: str
    since: datetime
    """When the run of mistakes began."""
    case_ids: tuple[int, ...]


def find_alarm(pitches: Sequence[RoutedPitch], limits: AutonomySettings) -> Alarm | None:
    """`pitches` are those routed since auto mode was switched on."""
    samples = fair_samples(pitches)
    for checked, limit, finding in (
        (wrong_trials(samples), limits.max_wrong_rate, "of its declines were wrong"),
        (lost_trials(samples), limits.max_lost_rate, "of your good guests were being declined"),
    ):
        trials = [trial for _, trial in checked]
        count = first_alarm(trials, limit)
        if count is None:
            continue
        # The mistakes began where the record stood furthest below the limit.
        excess = [0.0, *accumulate(each.is_mistake - limit * each.worth for each in trials[: count - 1])]
        run = [sample.pitch for sample, _ in checked[excess.index(min(excess)) :]]
        reason = f"with 95% confidence, at least {lower_bound(trials):.1%} {finding}"
        mistakes = tuple(pitch.case_id for pitch in run if pitch.is_mistake)
        return Alarm(f"{reason}, and your limit is {limit * 100:g}%", run[0].routed_at, mistakes)
    return None
