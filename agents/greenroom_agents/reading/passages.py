"""Which words of a mail are about which guest, when one writer speaks for several."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from greenroom_agents.reading.clauses import BULLET, Clause, clauses

_TOGETHER = re.compile(
    r"(?i)\b(?:(?:on|appear|interview\w*|record\w*|talk|speak|them|guests?|you|story) (?:\w+ ){0,2}together|"
    r"together,? they|joint(?:ly)?(?! (?:pain|health|venture|replace))|as a (?:pair|duo|team|couple|trio|panel)|"
    r"side by side|(?:the )?same (?:episode|room|interview|conversation|recording|mic)|share a mic|double act|"
    r"(?:one|a single) (?:episode|conversation|interview|recording) with (?:both|the|all)|"
    r"(?:both|them|three|four) (?:\w+ ){0,2}(?:in|on|for) (?:one|a single)|(?:two|three)-hander|round ?table|"
    r"(?:a|one) (?:panel|debate)|in conversation with each other)\b"
)
_PARTNERS = re.compile(
    r"(?i)\b(?:co-?(?:authors|founders|hosts|directors|wrote|founded)|(?:his|her) co-?\w+|duo|the pair|"
    r"(?:two|three) of them|each other|their (?:new )?(?:book|film|company|story|album|study))\b"
)
_APART = re.compile(
    r"(?i)(?<!not )(?<!than )\b(?:separate(?:ly)?|individual(?:ly)?|solo|stand-?alone|unrelated|one at a time|"
    r"(?:episode|ep|interview|slot) (?:each|apiece)|own episodes?|(?:two|three|four) episodes|either|any of)\b"
)
_CLOSES = re.compile(
    r"(?i)\b(?:let me know|lmk|tell me|shall I|reply|which(?:ever)? (?:would|one|of|suits|grabs|appeals)|"
    r"take (?:one|your pick)|either|both|"
    r"each|any of|all (?:\w+ )?(?:are|have|can|of them)|all (?:three|four|five)|them|they|happy to|"
    r"I(?:['’](?:d|ll)| can| will| would)|thanks|interested|regards|via me|through me)\b"
)
_PERSONAL = re.compile(r"(?i)\b(?:s?he|his|her|him)\b")


@dataclass(frozen=True)
class Passages:
    lead: str
    """What comes before any guest is named, without the greeting."""
    about: dict[str, str]


def passages_about(text: str, guests: Sequence[str], bystanders: Sequence[str] = ()) -> Passages:
    """Each named guest's words, as written. A sentence without a name continues the last one named."""
    found = clauses(text, guests, bystanders)
    lead: list[int] = []
    about: dict[str, list[int]] = {}
    current: tuple[str, ...] = ()
    for index, clause in enumerate(found):
        current = clause.guests or current
        for owned in [about.setdefault(guest, []) for guest in current] or [lead]:
            owned.append(index)
    return Passages(_quote(text, found, lead), {guest: _quote(text, found, about[guest]) for guest in about})


def separate_pitches(text: str, guests: Sequence[str], bystanders: Sequence[str] = ()) -> dict[str, str]:
    """Each guest's own part of a pitch that offers several. Empty if they are offered for one episode."""
    apart = _APART.search(text)
    if _TOGETHER.search(text) and not apart:
        return {}
    found = clauses(text, guests, bystanders)
    owners = _owners(text, found)
    parts: dict[str, list[int]] = {}
    for index, owner in enumerate(owners):
        if owner:
            parts.setdefault(owner, []).append(index)
    quoted = {guest: _quote(text, found, parts[guest]) for guest in parts}
    own = {guest: part for guest, part in quoted.items() if _says_more_than(guest, part)}
    return own if len(own) > 1 and (apart or not _PARTNERS.search(text)) else {}


def _owners(text: str, found: list[Clause]) -> list[str | None]:
    """Whose part each clause is in. The shared opening and closing are nobody's."""
    gaps = [text[found[i - 1].end if i else 0 : clause.start] for i, clause in enumerate(found)]
    owners: list[str | None] = []
    current: str | None = None
    seen: set[str] = set()
    everyone = {clause.guests[0] for clause in found if len(clause.guests) == 1}
    listed = False
    for index, clause in enumerate(found):
        words, new_line = text[clause.start : clause.end], "\n" in gaps[index]
        if len(clause.guests) == 1:
            current = clause.guests[0]
            if current not in seen:
                first = _lead_in(text, found, gaps, index, bool(seen))
                owners[first:] = [current] * (index - first)
                listed = bool(BULLET.match(text, found[first].start))
            seen.add(current)
        elif clause.guests:
            current = None
        elif not _PERSONAL.search(words) and not BULLET.match(words):
            list_is_over = listed and new_line and gaps[index].endswith("\n") and seen == everyone
            if list_is_over or (_CLOSES.search(words) and (seen == everyone or new_line)):
                current = None
        owners.append(current)
    return owners


def _lead_in(text: str, found: list[Clause], gaps: list[str], index: int, later: bool) -> int:
    """Where a part starts: a heading, a hook or a question may come before the name."""
    for first in range(index, max(-1, index - 4), -1):
        if first < index and found[first].guests:
            break
        if BULLET.match(text, found[first].start):
            return first
        if gaps[first].count("\n") > 1:
            heading = first == index - 1 and "\n" in gaps[index] and text[found[first].end - 1] not in ".:!"
            if later or heading or first == index:
                return first
            break
    asks = index > 0 and not found[index - 1].guests and text[found[index - 1].end - 1] == "?"
    return index - 1 if asks and "\n" not in gaps[index] else index


def _says_more_than(guest: str, part: str) -> bool:
    """Not the "Singer Ada Okafor" of "Singer Ada Okafor and drummer Bo Lindqvist have a new record"."""
    extra = len(re.findall(r"[^\W\d_]{2,}", part)) - len(guest.split())
    return extra > (2 if part.endswith(guest) else 0)


def _quote(text: str, found: list[Clause], chosen: list[int]) -> str:
    """Neighbouring clauses keep what stood between them. Others are parted by a line break."""
    spans: list[tuple[int, int]] = []
    for position, index in enumerate(chosen):
        follows = position and chosen[position - 1] == index - 1 and not _signed_between(text, found, index)
        spans.append((spans.pop()[0] if follows else found[index].start, found[index].end))
    return "\n".join(text[start:end].strip() for start, end in spans)


def _signed_between(text: str, found: list[Clause], index: int) -> bool:
    gap = text[found[index - 1].end : found[index].start]
    return "\n" in gap.strip()
