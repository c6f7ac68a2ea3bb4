"""Lists that stand in for many cards, so that forty mails do not mean forty notifications."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

# A Slack message has 50 blocks: one for each line, and a few around them.
LINES_PER_PAGE = 40


class ListingKind(StrEnum):
    BATCH = "batch"
    """Confident declines that wait for a person."""
    HELD = "held"


@dataclass(frozen=True)
class Listing:
    kind: ListingKind
    day: date
    page: int = 1

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.day}:{self.page}"

    @classmethod
    def from_key(cls, key: str) -> "Listing":
        kind, day, page = key.split(":")
        return cls(ListingKind(kind), date.fromisoformat(day), int(page))
