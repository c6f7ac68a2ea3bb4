"""One more line for the host's preferences, suggested by their repeated overrides."""

from dataclasses import dataclass
from enum import StrEnum

MAX_LINE = 300


class SuggestionStatus(StrEnum):
    OPEN = "open"
    APPLIED = "applied"
    DISMISSED = "dismissed"


def place_of_a_line(*, wanted: bool) -> str:
    return "the topics you want" if wanted else "the topics you do not want"


@dataclass(frozen=True)
class Suggestion:
    id: int
    wanted: bool
    line: str
    """Made from the topics of pitches, so it is a stranger's text until the host applies it."""
    case_ids: list[int]
    fate: SuggestionStatus

    @property
    def grounds(self) -> str:
        did, advice = ("invited", "decline") if self.wanted else ("declined", "invite")
        return f"You {did} {len(self.case_ids)} guests on one subject, where the advice was to {advice}."

    @property
    def place(self) -> str:
        return place_of_a_line(wanted=self.wanted)
