"""Signs that a name in a mail is one of several guests on offer, and not merely mentioned."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from greenroom_agents.local.names import ordinariness
from greenroom_agents.reading.letter import Letter
from greenroom_agents.reference import Features

_MOST_NAMES = 16
_SEVERAL = re.compile(
    r"(?i)\b(?:two|three|four|five|six|several|few|both|these|following|couple of|some) (?:[\w-]+ ){0,3}"
    r"(?:guests|clients|experts|authors|speakers|people|ideas|suggestions|options|voices|names)\b|\broster\b|"
    r"\balso (?:represent|offer|suggest|have|look after|work with)\b|\b(?:other|another|second) (?:client|guest)\b"
)
_A_CHOICE = re.compile(
    r"(?i)\b(?:either|both|each|any of|all (?:three|four|five|are|can|have)|whichever|separate(?:ly)?|"
    r"individual(?:ly)?|one at a time|together|they(?:'d| would| can| could| are))\b"
)
_PLURAL_SUBJECT = re.compile(
    r"(?i)\b(?:two|three|four|five|guests|clients|authors|experts|speakers|founders)\b"
)
_TITLE = re.compile(r"(?:\b(?:Dr|Prof|Professor|Mr|Mrs|Ms|Sir|Dame|Rev)\.? |\*+)+$")
_MARKER = re.compile(r"\W*|\W*\w{1,2}[.)] +|.{1,40}(?::| [-–—]) +")
_IN_PASSING = re.compile(
    r"(?i)\b(?:the|an?|at|in|of|on|from|by|under|for|to|like|as|near|after|about|including|called|"
    r"book|novel|memoir|film|album|its|their|his|her|my)[,:]? $|[\"“(]$"
)
_OFFERED_BY = re.compile(r"(?i)\b(?:or|also|is|have|offer|client|you|second|third|while|with|there's)[,:]? $")
_DROPPED_AFTER = re.compile(
    r",? (?:sends|asked|said|told|called|suggested|went (?:down )?(?:so )?well|was (?:a|your) (?:\w+ )?guest)\b"
)
_DROPPED_BEFORE = re.compile(
    r"(?i)\b(?:your|last|that) (?:[\w'-]+ ){0,2}(?:episode|chat|interview|show) with $"
)
_FOLLOWERS = {
    "topic": r",? (?:on|about)\b",
    "label": r"\**(?::| [-–—/|] | ?\(|\n|$)",
    "apposition": r", (?:who|whose|an?|our|the|[a-z]+(?:er|or|ist|ian|ant))\b",
    "offer": r" (?:can|could|would|will|wants|talks|speaks|explains|covers)\b",
    "comma": r", ",
    "stop": r"\.",
    "verb": r" (?:is|was|has|[a-z]{2,}(?:s|ed)|ran|led|built|wrote|won|spent)\b",
}


@dataclass(frozen=True)
class _Place:
    """Where a name stands."""

    start: int
    end: int
    before: str
    """In its line, less any title."""
    follower: str

    @property
    def heads_a_line(self) -> bool:
        return bool(_MARKER.fullmatch(self.before))

    @property
    def led_by(self) -> list[str]:
        return re.findall(r"\b([a-z]+) $", self.before)

    @property
    def opens(self) -> bool:
        return self.heads_a_line or bool(re.search(r"(?:^|[.!?;:] )(?:[\w-]+,? ){0,3}$", self.before))

    @property
    def in_passing(self) -> bool:
        return bool(_IN_PASSING.search(self.before)) and self.follower not in ("topic", "apposition")


def roster_evidence(evidence: Mapping[str, float], letter: Letter) -> dict[str, Features]:
    """For each name in the body, in the mail's order. Guests on one roster are presented alike."""
    text = re.sub(r"(?<=[a-z,]) *\n(?=[a-z])", " ", letter.without_orders)
    found = {name: _place(name, text) for name in list(evidence)[:_MOST_NAMES]}
    places = dict(sorted(((n, p) for n, p in found.items() if p), key=lambda pair: pair[1].start))
    if len(places) < 2:
        return {}
    shared = {
        "terse": len(letter.sentences) < 5,
        "several": bool(_SEVERAL.search(f"{letter.subject} {letter.prose}")),
        "a_choice": bool(_A_CHOICE.search(letter.prose)),
        "plural_subject": bool(_PLURAL_SUBJECT.search(letter.subject)),
    }
    standing = {name: _standing(name, evidence[name], place) for name, place in places.items()}
    features: dict[str, Features] = {}
    for name, place in places.items():
        peers = {other: places[other] for other in places if other != name and ordinariness(other) < 1}
        solid = [peer for peer in peers.values() if not peer.in_passing]
        features[name] = {
            **shared,
            "evidence": max(-2, min(evidence[name], 1.5)),
            "paragraphs_alike": place.opens and any(peer.opens and _far(place, peer, text) for peer in solid),
            "names_a_firm": place.follower == "label"
            and any(text[p.end : place.start] == ", " for p in solid),
            "opens_a_long_mail": len(letter.sentences) > 5 and name in letter.sentences[0],
            "standing": standing[name],
            "weaker_of_two": min(standing[name], max(standing[other] for other in places if other != name)),
            "ordinary_words": ordinariness(name),
            "in_passing": place.in_passing,
            "has_a_topic": place.follower == "topic",
            "lines_alike": place.heads_a_line and any(peer.heads_a_line for peer in solid),
            "followed_alike": bool(place.follower) and any(peer.follower == place.follower for peer in solid),
            "led_alike": bool(place.led_by) and any(peer.led_by == place.led_by for peer in peers.values()),
            "joined": not place.in_passing and any(_joined(place, peer, text) for peer in solid),
            "another_is_the_subject": any(other in letter.subject for other in peers)
            and name not in letter.subject,
        }
    return features


def _place(name: str, text: str) -> _Place | None:
    found = re.search(r"\s+".join(map(re.escape, name.split())), text, re.I)
    if not found:
        return None
    before = _TITLE.sub("", text[max(0, found.start() - 80) : found.start()].rpartition("\n")[2])
    after = text[found.end() : found.end() + 40]
    if _DROPPED_AFTER.match(after) or _DROPPED_BEFORE.search(before):
        return None
    follower = next((kind for kind, pattern in _FOLLOWERS.items() if re.match(pattern, after)), "")
    return _Place(found.start(), found.end(), before, follower)


def _standing(name: str, evidence: float, place: _Place) -> float:
    """How many marks the name has of a person who is being presented."""
    presented = place.opens or bool(_OFFERED_BY.search(place.before))
    marks = presented + bool(place.follower) + (place.follower in ("topic", "apposition", "offer"))
    return marks + (evidence >= 1.5) - 2 * (evidence < -2) - place.in_passing - 2 * (ordinariness(name) == 1)


def _far(one: _Place, other: _Place, text: str) -> bool:
    return "\n\n" in text[min(one.end, other.end) : max(one.start, other.start)]


def _joined(one: _Place, other: _Place, text: str) -> bool:
    between = text[min(one.end, other.end) : max(one.start, other.start)]
    return bool(re.fullmatch(r"(?:,[^.,]{0,50},)?\s(?:and|&|or)\s(?:[\w.-]+,?\s){0,3}", between))
