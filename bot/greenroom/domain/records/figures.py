"""A week in numbers. Code computes every one, and none holds personal text."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from statistics import fmean, median

from greenroom.domain.cases.lifecycle import DECIDABLE, IN_FLIGHT, NEEDS_A_PERSON, PENDING, State
from greenroom.domain.routing import Route
from greenroom.domain.times.periods import Week
from greenroom_agents.contracts import Frozen

FOLLOW_UP, UNSORTED = "follow-up", "unsorted"
_OPEN = DECIDABLE | PENDING | NEEDS_A_PERSON | IN_FLIGHT | {State.RECEIVED}
_ARRIVALS = ("received", "new-mail")
# These close a case that nobody acted on, within seconds, and would flatter the median.
_NOT_ACTIONS = ("merged", "routed")


@dataclass(frozen=True)
class Arrival:
    at: datetime
    kind: str


@dataclass(frozen=True)
class Routed:
    """One pitch, as the router saw it at the time."""

    case_id: int
    at: datetime
    route: Route
    confidence: float
    degraded: bool = False
    spot_checked: bool = False
    """It went to review only because it was drawn."""


@dataclass(frozen=True)
class Change:
    """An audit event."""

    case_id: int
    at: datetime
    name: str
    state: str | None


@dataclass(frozen=True)
class Round:
    """From the mail that opened a case, or opened it again, to the action that settled it."""

    case_id: int
    came_at: datetime
    settled_at: datetime


class Figures(Frozen):
    mails: dict[date, dict[str, int]]
    """For each of the seven days, by kind."""
    pitches: int
    auto_declined: int
    reviewed: int
    degraded: tuple[int, ...]
    mean_confidence: float | None
    invited: int
    booked: int
    ignored: int
    finished: int
    median_seconds: float | None
    p90_seconds: float | None
    cost_usd: float
    unpriced_steps: int

    @property
    def ingested(self) -> int:
        return self.by_kind.total()

    @property
    def by_kind(self) -> Counter[str]:
        return sum(map(Counter, self.mails.values()), Counter[str]())

    def per_pitch(self, amount: float) -> float | None:
        return amount / self.pitches if self.pitches else None


class Digest(Frozen):
    week: Figures
    before: Figures
    waiting: int
    quarantined: int
    wrong_rate: float | None
    wrong_upper: float | None
    lost_upper: float | None
    trust: tuple[str, ...]
    nights_checked: int
    nights_failed: int
    problems: tuple[int, ...]
    """The notices that stood when it was made."""
    summary: str = ""
    """A model's two lines, if it gave any."""

    @property
    def first_day(self) -> date:
        return min(self.week.mails)

    @property
    def last_day(self) -> date:
        return max(self.week.mails)


def count_week(
    week: Week,
    arrivals: Iterable[Arrival],
    routings: Iterable[Routed],
    changes: Sequence[Change],
    cost_usd: float,
    unpriced_steps: int,
) -> Figures:
    """`changes` holds, oldest first, the whole history of each case that changed in the week."""
    start, end = week.span
    mails = {day: Counter[str]() for day in week.days}
    for arrival in arrivals:
        mails[arrival.at.astimezone(week.zone).date()][arrival.kind] += 1
    # A pitch that was judged twice in the week counts once, as it was judged last.
    pitches = {routed.case_id: routed for routed in routings}.values()
    routes = Counter(pitch.route for pitch in pitches)
    settled = [each for each in rounds(changes) if start <= each.settled_at < end]
    waits = sorted((each.settled_at - each.came_at).total_seconds() for each in settled)

    def first_became(*states: str) -> int:
        firsts = {c.case_id: c.at for c in reversed(changes) if (c.state or c.name) in states}
        return sum(start <= at < end for at in firsts.values())

    return Figures(
        mails={day: dict(kinds) for day, kinds in mails.items()},
        pitches=len(pitches),
        auto_declined=routes[Route.AUTO_DECLINE],
        reviewed=routes[Route.REVIEW],
        degraded=tuple(pitch.case_id for pitch in pitches if pitch.degraded),
        mean_confidence=fmean(pitch.confidence for pitch in pitches) if pitches else None,
        invited=first_became(State.INVITED),
        booked=first_became(State.BOOKED),
        ignored=first_became(State.IGNORED, State.REFUSED),
        finished=len(waits),
        median_seconds=median(waits) if waits else None,
        p90_seconds=waits[math.ceil(0.9 * len(waits)) - 1] if waits else None,
        cost_usd=cost_usd,
        unpriced_steps=unpriced_steps,
    )


def rounds(changes: Iterable[Change]) -> Iterator[Round]:
    opened: dict[int, datetime] = {}
    for change in changes:
        if change.name in _ARRIVALS:
            opened.setdefault(change.case_id, change.at)
        elif change.state and change.state not in _OPEN:
            came = opened.pop(change.case_id, None)
            if came and change.name not in _NOT_ACTIONS:
                yield Round(change.case_id, came, change.at)
