"""Whether the judging has drifted. Too few pitches say nothing either way, so they neither raise nor clear."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, tzinfo
from statistics import fmean

from greenroom.domain.records.figures import RoutingRecord
from greenroom.domain.routing import Route
from greenroom.monitoring.settings import MonitoringSettings

_FEWEST_A_DAY = 5
# Chance alone puts one share this many standard errors above another once in a hundred times.
_BEYOND_CHANCE = 2.33


@dataclass(frozen=True)
class Finding:
    problem: str | None
    """None when all is well."""


WELL = Finding(None)


@dataclass(frozen=True)
class DeclineCount:
    declined: int
    pitches: int

    @classmethod
    def of(cls, routings: Sequence[RoutingRecord]) -> "DeclineCount":
        """Spot checks count as declines: shadow makes none, and its week is the baseline."""
        return cls(sum(r.route is Route.AUTO_DECLINE or r.spot_checked for r in routings), len(routings))

    @property
    def share(self) -> float:
        return self.declined / self.pitches


def decline_drift(
    recent: Iterable[RoutingRecord], zone: tzinfo, baseline: DeclineCount | None, limits: MonitoringSettings
) -> Finding | None:
    """Days with hardly a pitch are passed over, so that a weekend does not break a run."""
    by_day: dict[date, list[RoutingRecord]] = defaultdict(list)
    for routed in recent:
        by_day[routed.at.astimezone(zone).date()].append(routed)
    fewest = min(_FEWEST_A_DAY, limits.alert_min_pitches)
    days = [by_day[day] for day in sorted(by_day) if len(by_day[day]) >= fewest][-limits.alert_decline_days :]
    together = DeclineCount.of([routed for day in days for routed in day])
    if len(days) < limits.alert_decline_days or together.pitches < limits.alert_min_pitches:
        return None

    usual = limits.alert_decline_baseline
    measured = baseline if usual is None else None
    if measured:
        usual = measured.share
    limit = limits.alert_decline_limit if usual is None else usual + limits.alert_decline_rise * (1 - usual)
    if together.share <= limit:
        return WELL
    if any(DeclineCount.of(day).share <= limit for day in days) or (
        measured and _is_chance(together, measured)
    ):
        return None
    why = "the limit until the show has a baseline" if usual is None else f"the baseline is {usual:.0%}"
    return Finding(
        f"Auto-declines were over {limit:.0%} on {len(days)} days running ({why}): "
        f"{together.declined} of {together.pitches} pitches. "
        "Read a few of them, and check what changed in your preferences or the model."
    )


def confidence_drift(
    week: Sequence[RoutingRecord], before: Sequence[RoutingRecord], limits: MonitoringSettings
) -> Finding | None:
    if min(len(week), len(before)) < limits.alert_min_pitches:
        return None
    now, then = (fmean(routed.confidence for routed in each) for each in (week, before))
    drop = round(1 - now / then, 9) if then else 0
    if drop >= limits.alert_confidence_drop:
        return Finding(
            f"Mean confidence fell by {drop:.0%}, from {then:.2f} to {now:.2f}, week on week. "
            "Check what changed in your preferences or the model."
        )
    # Clearing just under the line would raise it again the next day.
    return WELL if drop < limits.alert_confidence_drop / 2 else None


def _is_chance(recent: DeclineCount, baseline: DeclineCount) -> bool:
    """A baseline is itself a small sample, and one that came out low would otherwise cry wolf for good."""
    pooled = (recent.declined + baseline.declined) / (recent.pitches + baseline.pitches)
    error = math.sqrt(pooled * (1 - pooled) * (1 / recent.pitches + 1 / baseline.pitches))
    return recent.share - baseline.share < _BEYOND_CHANCE * error
