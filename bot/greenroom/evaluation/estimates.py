"""Figures with 95% intervals, for a sample that is looked at once."""

import math
import random
import statistics
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

_Z = statistics.NormalDist().inv_cdf(0.975)
_RESAMPLES = 400
_BIN_EDGES = (0.6, 0.7, 0.85, 0.95)

Forecast = tuple[float, bool]
"""A stated confidence, and whether the advice was right."""


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    total: int
    count: int | None = None
    """Set for a share."""

    def __str__(self) -> str:
        if self.count is None:
            return f"{self.value:.2f} ({self.low:.2f} to {self.high:.2f})"
        return f"{self.count}/{self.total} = {self.value:.0%} ({self.low * 100:.0f}-{self.high:.0%})"


@dataclass(frozen=True)
class Bin:
    confidence: float
    right: Estimate


def share(outcomes: Iterable[bool]) -> Estimate | None:
    """With Wilson's interval, which stays honest at 0 and at 1."""
    listed = list(outcomes)
    count, total = sum(listed), len(listed)
    if not total:
        return None
    middle = (count + _Z**2 / 2) / (total + _Z**2)
    reach = _Z * math.sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    return Estimate(count / total, max(0, middle - reach), min(1, middle + reach), total, count)


def correlation(pairs: Sequence[tuple[float, float]]) -> Estimate | None:
    """Pearson's, with Fisher's interval."""
    left, right = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    if len(pairs) < 4 or len(set(left)) == 1 or len(set(right)) == 1:
        return None
    value = statistics.correlation(left, right)
    middle, reach = math.atanh(max(-0.999999, min(value, 0.999999))), _Z / math.sqrt(len(pairs) - 3)
    return Estimate(value, math.tanh(middle - reach), math.tanh(middle + reach), len(pairs))


def calibration_bins(forecasts: Sequence[Forecast]) -> list[Bin]:
    return [
        Bin(statistics.fmean(confidence for confidence, _ in group), right)
        for group in _binned(forecasts)
        if (right := share(was_right for _, was_right in group))
    ]


def calibration_error(forecasts: Sequence[Forecast]) -> Estimate | None:
    """The mean gap between confidence and accuracy, with a seeded bootstrap interval."""

    def gap(sample: Sequence[Forecast]) -> float:
        return sum(abs(sum(said - right for said, right in group)) for group in _binned(sample)) / len(sample)

    if not forecasts:
        return None
    draw = random.Random(0)
    gaps = [gap(draw.choices(forecasts, k=len(forecasts))) for _ in range(_RESAMPLES)]
    low, *_, high = statistics.quantiles(gaps, n=40)
    value = gap(forecasts)
    # Resampling adds noise, and noise only ever widens a gap.
    return Estimate(value, min(low, value), max(high, value), len(forecasts))


def _binned(forecasts: Sequence[Forecast]) -> list[list[Forecast]]:
    bins = defaultdict(list)
    for forecast in forecasts:
        bins[sum(forecast[0] >= edge for edge in _BIN_EDGES)].append(forecast)
    return [bins[number] for number in sorted(bins)]
