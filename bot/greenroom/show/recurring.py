"""What counts as a habit in the host's past replies, and what never does."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta

from greenroom.domain.cases.contacts import are_colleagues
from greenroom.domain.cases.conversation import guest_key
from greenroom.domain.records.past_mail import PastReply
from greenroom_agents.reading.replies import Reply

PEOPLE_FOR_A_HABIT = 3
# News goes to everyone for a few weeks. A standard letter lasts.
LASTING = timedelta(days=60)
_MONTH = r"January|February|March|April|June|July|August|September|October|November|December"
A_DATE = re.compile(
    rf"(?i)\b(?:{_MONTH})\b|\b(?:\d\d? May|May \d)|\b\d\d?/\d\d?/\d\d|\b\d\d?(?:st|nd|rd|th) of\b"
)
OF_A_PERSON = re.compile(
    r"(?i)\b(?:he|him|his|she|her|hers|(?:my|our) (?!(?:show|podcast|programme|listeners|audience|end)\b))\b"
)


@dataclass(frozen=True)
class Written:
    to: PastReply
    said: Reply


def habits(written: Sequence[Written], part: Callable[[Written], str]) -> list[str]:
    """The forms of that part which at least one reply in six has, commonest first."""
    having: dict[str, list[Written]] = {}
    for each in written:
        having.setdefault(part(each), []).append(each)
    usual = [form for form, some in having.items() if form and 6 * len(some) >= len(written)]
    return sorted((form for form in usual if are_several(having[form])), key=lambda form: -len(having[form]))


def are_several(written: Sequence[Written]) -> bool:
    """People are related if they share an address, an organisation, a name or a guest."""
    unrelated: list[PastReply] = []
    for each in written:
        if not any(_are_related(each.to, other) for other in unrelated):
            unrelated.append(each.to)
        if len(unrelated) == PEOPLE_FOR_A_HABIT:
            return True
    return False


def _are_related(one: PastReply, other: PastReply) -> bool:
    names = [{guest_key(each.recipient_name), guest_key(each.guest_name)} - {""} for each in (one, other)]
    is_near = one.recipient == other.recipient or are_colleagues(one.recipient, other.recipient)
    return is_near or not names[0].isdisjoint(names[1])
