"""Which answered pitches are a fair sample, and what each counts for."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from greenroom.autonomy.bounds import Trial, upper_bound
from greenroom.domain.mode import Mode
from greenroom.domain.records.track_record import (
    SPOT_CHECK,
    HostsAnswer,
    RoutedPitch,
)


@dataclass(frozen=True)
class Sample:
    pitch: RoutedPitch
    chance: float
    """The share of would-be auto-declines that were fairly checked, in its week and mode."""

    @property
    def weight(self) -> float:
        return 1 / self.chance if self.pitch.auto_declined else 1


@dataclass(frozen=True)
class Rate:
    mistakes: int
    seen: int
    worth: float
    """What the successes among those seen count for."""
    estimate: float | None
    """With each sample weighted by its sampling rate."""

    @property
    def counts(self) -> tuple[float, float]:
        """Mistakes and successes. Weighting may add to the mistakes and never takes from them."""
        total = self.mistakes + self.worth
        mistakes = max(self.mistakes, (self.estimate or 0) * total)
        return mistakes, total - mistakes

    @property
    def upper(self) -> float:
        return upper_bound(*self.counts)


def fair_samples(pitches: Sequence[RoutedPitch]) -> list[Sample]:
    """The answered pitches that were not picked for what they are, in the order given."""
    declines = [pitch for pitch in pitches if pitch.auto_declined]
    skimmed = {pitch.page for pitch in declines if pitch.in_bulk}
    unfinished = {pitch.page for pitch in declines if pitch.is_unanswered}

    def is_fair(pitch: RoutedPitch) -> bool:
        if pitch.answer is None:
            return False
        if not pitch.auto_declined or pitch.audited_as_wrong is not None:
            return True
        if pitch.mode is Mode.AUTO:
            return SPOT_CHECK in pitch.rules
        # Beside a "decline the rest", single answers are the lines that caught the eye.
        picked = pitch.page is not None and pitch.page in skimmed
        return not picked and not (pitch.rescued and pitch.page in unfinished)

    routed = Counter(map(_stratum, declines))
    checked = Counter(_stratum(pitch) for pitch in declines if is_fair(pitch))
    return [Sample(pitch, _chance(pitch, checked, routed)) for pitch in pitches if is_fair(pitch)]


def wrong_trials(samples: Iterable[Sample]) -> list[tuple[Sample, Trial]]:
    """One for each would-be auto-decline that was checked."""
    return [(each, Trial(each.pitch.is_mistake)) for each in samples if each.pitch.auto_declined]


def lost_trials(samples: Iterable[Sample]) -> list[tuple[Sample, Trial]]:
    """One for each good guest. Those who got a card prove little while lost ones would go unnoticed."""
    wanted = (each for each in samples if each.pitch.answer is HostsAnswer.WANTED)
    return [(each, Trial(each.pitch.auto_declined, each.chance)) for each in wanted]


_Stratum = tuple[int, int, float]


def _stratum(pitch: RoutedPitch) -> _Stratum:
    year, week, _ = pitch.routed_at.isocalendar()
    return year, week, pitch.spot_check_rate if pitch.mode is Mode.AUTO else 1


def _chance(pitch: RoutedPitch, checked: Mapping[_Stratum, int], routed: Mapping[_Stratum, int]) -> float:
    """The share as it turned out, which takes in audits, bulk verdicts and unanswered cards alike."""
    stratum = _stratum(pitch)
    return checked[stratum] / routed[stratum] if routed[stratum] else stratum[-1]
