"""What a mail should have been judged to be."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeVar

from greenroom.base.errors import UserError
from greenroom.base.saved_text import one_line, plain_key
from greenroom_agents.contracts import Kind, Recommendation

Choice = TypeVar("Choice", bound=StrEnum)
_LABELS = ("id", "kind", "decision", "why", "guestname", "topicfit")


@dataclass(frozen=True)
class Labels:
    id: str
    kind: Kind | None
    """None for a mail of which it is only known that it is no pitch."""
    decision: Recommendation | None = None
    why: str = ""
    guest_name: str | None = None
    """Empty where the mail names no guest, and None where the label is missing."""
    topic_fit: float | None = None


def split_labels(row: Mapping[str, object], place: str) -> tuple[Labels, dict[str, object]]:
    """The labels, and the mail without them, so that no judge can read the answer."""
    given = {
        plain_key(name): one_line("" if value is None else str(value))
        for name, value in row.items()
        if plain_key(name) in _LABELS
    }
    decision = _one_of("decision", given, (Recommendation.BOOK, Recommendation.DECLINE))
    kind = _one_of("kind", given, tuple(Kind)) or (Kind.PITCH if decision else None)
    if kind is None:
        raise UserError("it has no label; add `kind`, and for a pitch `decision` (book or decline).")
    labels = Labels(
        id=given.get("id") or place,
        kind=kind,
        decision=decision if kind is Kind.PITCH else None,
        why=given.get("why", ""),
        guest_name=given.get("guestname"),
        topic_fit=_fit(given["topicfit"]) if given.get("topicfit") else None,
    )
    return labels, {name: value for name, value in row.items() if plain_key(name) not in _LABELS}


def _one_of(label: str, given: Mapping[str, str], choices: tuple[Choice, ...]) -> Choice | None:
    if not (written := given.get(label)):
        return None
    for choice in choices:
        if choice == written.lower():
            return choice
    raise UserError(f"`{label}` is “{written[:40]}”; make it one of {', '.join(choices)}.")


def _fit(written: str) -> float:
    try:
        if 0 <= (fit := float(written.replace(",", "."))) <= 1:
            return fit
    except ValueError:
        pass
    raise UserError(f"`topic_fit` is “{written[:40]}”; make it a number from 0 to 1.")
