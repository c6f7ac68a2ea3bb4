"""How far auto mode can be trusted, in figures and in plain words."""

import math
from dataclasses import dataclass

from greenroom.autonomy.bounds import successes_needed
from greenroom.autonomy.sampling import Rate
from greenroom.autonomy.settings import AutonomySettings
from greenroom.base.wording import counted
from greenroom.domain.mode import Mode

_NO_BOUND = 0.999


@dataclass(frozen=True)
class TrustReport:
    limits: AutonomySettings
    mode: Mode
    shadow_days: float
    agreed: int
    compared: int
    wrong: Rate
    lost: Rate
    lost_cases: tuple[int, ...]
    """Every good guest known to be among the would-be auto-declines, rescued ones too."""
    left_out: int
    """Verdicts on would-be auto-declines that are no fair sample."""
    overdue: int
    """Would-be auto-declines that have waited for days, outside auto mode."""
    after_a_fall_back: bool = False

    @property
    def agreement(self) -> float | None:
        return self.agreed / self.compared if self.compared else None

    @property
    def wrong_rate(self) -> float | None:
        return self.wrong.estimate

    @property
    def wrong_upper(self) -> float:
        return self.wrong.upper

    @property
    def lost_upper(self) -> float:
        return self.lost.upper

    @property
    def checks_missing(self) -> int:
        return successes_needed(*self.wrong.counts, self.limits.max_wrong_rate)

    @property
    def good_guests_missing(self) -> int:
        return max(0, math.ceil(self.limits.min_good_guests - self.lost.mistakes - self.lost.worth - 1e-9))

    @property
    def concerns(self) -> tuple[str, ...]:
        """Each reason why switching to auto needs confirmation."""
        limits, found = self.limits, []
        if self.shadow_days < limits.min_shadow_days:
            days = counted(math.ceil(limits.min_shadow_days - self.shadow_days), "more day")
            found.append(f"Under {limits.min_shadow_days:g} days in shadow: {days} needed.")
        if (self.agreement or 0) <= limits.min_agreement:
            found.append(f"Agreement with you has not been shown to be over {_share(limits.min_agreement)}.")
        if self.checks_missing:
            found.append(
                f"Wrong auto-declines may be over {_share(limits.max_wrong_rate)}. To rule that out takes "
                f"{counted(self.checks_missing, 'more check')} without a mistake."
            )
        if self.good_guests_missing:
            found.append(f"Few good guests have been seen: {self.good_guests_missing} more needed.")
        if self.lost_cases:
            cases = ", ".join(map(str, self.lost_cases[-10:]))
            found.append(f"{counted(len(self.lost_cases), 'good guest')} would have been lost: case {cases}.")
        if self.overdue > self.wrong.seen / 10:
            found.append(f"{counted(self.overdue, 'likely decline')} went unanswered, and may hide mistakes.")
        return tuple(found)

    def lines(self) -> list[str]:
        """The findings and then the concerns. No stranger's text is in them."""
        if not self.concerns:
            return [*self.findings(), "The evidence supports auto mode."]
        lead = "Auto mode is not backed by enough evidence:"
        return [*self.findings(), lead, *(f"• {concern}" for concern in self.concerns)]

    def findings(self) -> list[str]:
        lines = [self._lost_line(), self._wrong_line(), self._agreement_line()]
        lines.append(f"Time in shadow: {math.floor(self.shadow_days * 10) / 10:g} days.")
        if self.left_out:
            lines.append(
                f"Not counted: {counted(self.left_out, 'verdict')} from rescues, or from lists where you used "
                "“Decline the rest”. A list counts when you answer it line by line."
            )
        if self.after_a_fall_back:
            lines.append("Auto mode fell back to review, so the count starts where the mistakes began.")
        return lines

    def _lost_line(self) -> str:
        lost = self.lost
        if not lost.seen:
            return "Good guests lost: unknown, since no guest you wanted has been counted yet."
        is_thinned = lost.mistakes + lost.worth < lost.seen - 0.5 and lost.upper <= _NO_BOUND
        thinned = " That allows for the declines that nobody checked." if is_thinned else ""
        return (
            f"Good guests lost: {lost.mistakes} of the {lost.seen} you wanted would have been auto-declined"
            f"{_weighted(lost)}. {_at_most(lost)}{thinned}"
        )

    def _wrong_line(self) -> str:
        wrong = self.wrong
        if not wrong.seen:
            return "Wrong auto-declines: unknown, since none has been checked yet."
        return (
            f"Wrong auto-declines: {wrong.mistakes} of the {wrong.seen} you checked{_weighted(wrong)}. "
            + (_at_most(wrong))
        )

    def _agreement_line(self) -> str:
        if self.agreement is None:
            return "Agreement: unknown, since you have given no verdict in shadow or review mode."
        return (
            f"Agreement: the advice matched {self.agreed} of your {counted(self.compared, 'verdict')} "
            f"({_share(self.agreement)}) in shadow and review mode."
        )


def _at_most(rate: Rate) -> str:
    if rate.upper > _NO_BOUND:
        return "The evidence sets no bound on the true share yet."
    # Rounded up, since it is a promise.
    return f"With 95% confidence, the true share is at most {_share(math.ceil(rate.upper * 1000) / 1000)}."


def _weighted(rate: Rate) -> str:
    estimate = _share(rate.estimate or 0)
    is_plain = estimate == _share(rate.mistakes / rate.seen)
    return "" if is_plain else f" (about {estimate}, weighted by how many were checked)"


def _share(share: float) -> str:
    return f"{round(share * 100, 1):g}%"
