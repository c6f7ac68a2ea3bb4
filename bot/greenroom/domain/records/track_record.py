"""What the router did with each pitch beside what the host said."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from greenroom.domain.cases.approval import Approval, Question, Verdict, Via
from greenroom.domain.mode import Mode
from greenroom.domain.routing import RULES, Route
from greenroom_agents.contracts import Recommendation

SPOT_CHECK = "spot-check"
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
    deciding = next((rule for rule in rules if rule != SPOT_CHECK), "")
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
