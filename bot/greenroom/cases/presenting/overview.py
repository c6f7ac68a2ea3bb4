"""The whole inbox at a glance."""

from dataclasses import dataclass

from greenroom.domain.cases.case import Case
from greenroom.domain.cases.lifecycle import NEEDS_A_PERSON, PENDING, State
from greenroom.domain.mode import Mode
from greenroom.domain.times.periods import WEEK
from greenroom.ledger.books import Books

_OPEN = NEEDS_A_PERSON | PENDING | {State.RECEIVED, State.LATER}


@dataclass(frozen=True)
class Overview:
    mode: Mode
    paused: bool
    problems: list[str]
    counts: dict[State, int]
    """Of the cases that are still open."""
    queue: list[Case]
    """Best first."""
    held: list[Case]
    week: dict[State, int]
    """Where the cases of the last seven days stand now."""
    week_cost_usd: float

    @property
    def waiting(self) -> int:
        return sum(self.counts.get(state, 0) for state in NEEDS_A_PERSON)


def read_overview(books: Books, lines: int) -> Overview:
    return Overview(
        mode=books.controls.mode,
        paused=books.controls.paused,
        problems=[notice.text for notice in books.notices.standing() if not notice.case_ids],
        counts=books.cases.count_by_state(among=_OPEN),
        queue=books.cases.in_states(NEEDS_A_PERSON, lines),
        held=books.cases.in_states({State.HELD}, lines),
        week=books.cases.count_recent_by_state(books.now - WEEK),
        week_cost_usd=books.activity.cost((books.now - WEEK, books.now + WEEK))[0],
    )
