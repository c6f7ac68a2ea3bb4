"""What the router did with each pitch beside what the host said, and which of those are a fair sample."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from greenroom.domain.cases.approval import Approval, Question, Verdict, Via
from greenroom.domain.mode import Mode
from greenroom.domain.records.bounds import Trial, upper_bound
from greenroom.domain.routing import RULES, Route
from greenroom_agents.contracts import Recommendation

_SPOT_CHECK = "spot-check"
_ROUTES = {rule.name: rule.route for rule in RULES}
# An approval is also voided when new mail arrives or the mode changes, and the host still meant those.
_TAKEN_BACK = ("undone", "edited", "overruled")


class HostsAnswer(StrEnum):
    WANTED = "wanted"
    UNWANTED = "unwanted"
    NOT_A_PITCH = "not-a-pitch"


# Taking over and asking for more say neither yes nor no.
ANSWERS = {
    Verdict.APPROVE: HostsAnswer.WANTED,
    Verdict.WAITLIST: HostsAnswer.WANTED,
    Verdict.DECLINE: HostsAnswer.UNWANTED,
    Verdict.DISCARD: HostsAnswer.UNWANTED,
    Verdict.BLOCK_SENDER: HostsAnswer.UNWANTED,
    Verdict.BLOCK_DOMAIN: HostsAnswer.UNWANTED,
    Verdict.NOT_A_PITCH: HostsAnswer.NOT_A_PITCH,
}


def hosts_verdict(approvals: Iterable[Approval]) -> Approval | None:
    """The first that a person stood by. A later one answers a better pitch."""
    meant = (each for each in approvals if each.actor.is_person and each.voided_by not in _TAKEN_BACK)
    return next((each for each in meant if each.question is Question.PITCH and each.verdict in ANSWERS), None)


def wants_the_guest(verdict: Approval | None) -> bool:
    return verdict is not None and ANSWERS.get(verdict.verdict) is HostsAnswer.WANTED


def would_auto_decline(rules: Sequence[str]) -> bool:
    """Whether these rules, which fired in this order, leave only a spot check between a pitch and a decline."""
    deciding = next((rule for rule in rules if rule != _SPOT_CHECK), "")
    return _ROUTES.get(deciding) is Route.AUTO_DECLINE


@dataclass(frozen=True)
class RoutedPitch:
    """A pitch as it was first routed, and what a person did about it."""

    case_id: int
    routed_at: datetime
    mode: Mode
    spot_check_rate: float
    recommendation: Recommendation
    rules: tuple[str, ...]
    verdict: Approval | None = None
    page: str | None = None
    rescued: bool = False
    audited_as_wrong: bool | None = None
    resorted: bool = False
    """A person moved it to a desk, which says "not a pitch" without a verdict."""

    @property
    def auto_declined(self) -> bool:
        """Or would have been, in auto mode and without spot checks."""
        return would_auto_decline(self.rules)

    @property
    def in_bulk(self) -> bool:
        return self.verdict is not None and self.verdict.actor.via is Via.BULK

    @property
    def is_unanswered(self) -> bool:
        return self.verdict is None and not self.resorted

    @property
    def answer(self) -> HostsAnswer | None:
        if self.audited_as_wrong is not None:
            return HostsAnswer.WANTED if self.audited_as_wrong else HostsAnswer.UNWANTED
        if self.verdict is None:
            return HostsAnswer.NOT_A_PITCH if self.resorted else None
        return None if self.in_bulk else ANSWERS[self.verdict.verdict]

    @property
    def is_mistake(self) -> bool:
        return self.auto_declined and self.answer in (HostsAnswer.WANTED, HostsAnswer.NOT_A_PITCH)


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
            return _SPOT_CHECK in pitch.rules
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
