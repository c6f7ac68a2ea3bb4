"""The track record as sums, so that weeks which are long over need to be added up only once."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from typing import Self

from greenroom.autonomy.bounds import Trial
from greenroom.autonomy.sampling import Rate, Sample, fair_samples, lost_trials, wrong_trials
from greenroom.domain.mode import Mode
from greenroom.domain.records.track_record import HostsAnswer, RoutedPitch
from greenroom_agents.contracts import Frozen, Recommendation

_OVERDUE = timedelta(days=3)
_AGREES_WITH = {HostsAnswer.WANTED: Recommendation.BOOK, HostsAnswer.UNWANTED: Recommendation.DECLINE}


class _Sums(Frozen):
    def __add__(self, other: Self) -> Self:
        return type(self)(**{name: value + getattr(other, name) for name, value in self})


class TrialSums(_Sums):
    mistakes: int = 0
    seen: int = 0
    worth: float = 0
    weight: float = 0
    weight_of_mistakes: float = 0

    @classmethod
    def of(cls, trials: Sequence[tuple[Sample, Trial]]) -> Self:
        mistaken = [sample.weight for sample, trial in trials if trial.is_mistake]
        return cls(
            mistakes=len(mistaken),
            seen=len(trials),
            worth=sum(trial.worth for _, trial in trials if not trial.is_mistake),
            weight=sum(sample.weight for sample, _ in trials),
            weight_of_mistakes=sum(mistaken),
        )

    @property
    def rate(self) -> Rate:
        estimate = self.weight_of_mistakes / self.weight if self.weight else None
        return Rate(self.mistakes, self.seen, self.worth, estimate)


class Totals(_Sums):
    agreed: int = 0
    compared: int = 0
    wrong: TrialSums = TrialSums()
    lost: TrialSums = TrialSums()
    lost_cases: tuple[int, ...] = ()
    left_out: int = 0
    overdue: int = 0


def add_up(pitches: Sequence[RoutedPitch], counts: Callable[[RoutedPitch], bool], now: datetime) -> Totals:
    """Of those that `counts` picks, which must be whole weeks. The others show how shared lists were answered."""
    samples = [each for each in fair_samples(pitches) if counts(each.pitch)]
    declines = [pitch for pitch in pitches if pitch.auto_declined and counts(pitch)]
    fair = {each.pitch.case_id for each in samples}
    compared = [each.pitch for each in samples if each.pitch.mode is not Mode.AUTO]
    return Totals(
        agreed=sum(p.answer is not None and _AGREES_WITH.get(p.answer) is p.recommendation for p in compared),
        compared=len(compared),
        wrong=TrialSums.of(wrong_trials(samples)),
        lost=TrialSums.of(lost_trials(samples)),
        lost_cases=tuple(pitch.case_id for pitch in declines if pitch.answer is HostsAnswer.WANTED),
        left_out=sum(not pitch.is_unanswered and pitch.case_id not in fair for pitch in declines),
        overdue=sum(
            pitch.is_unanswered and pitch.mode is not Mode.AUTO and now - pitch.routed_at > _OVERDUE
            for pitch in declines
        ),
    )
