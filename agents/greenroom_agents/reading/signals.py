"""Facts about a pitch that code can establish, whichever back end reads it."""

import re
from collections.abc import Iterable
from typing import Literal

from greenroom_agents.reading.letter import Letter
from greenroom_agents.reading.words import stems

_PRAISE = re.compile(
    r"\b(?:loved?|enjoyed|liked|heard|listened to|listening to|fan of|caught)\b[^.]{0,40}"
    r"\b(?:your|the|that)\b[^.]{0,40}\b(?:episodes?|interview|conversation)\b"
    r"|\byour (?:[\w-]+ ){0,3}(?:episodes?|interview|conversation|chat) (?:with|on|about)\b"
    r"|\b(?:episode|interview) (?:with [^.]{0,50})?was\b",
    re.I,
)
_ABOUT_THE_SHOW = re.compile(
    r"(?i)^(?:(?:since|as|because|i know(?: that)?) )?"
    r"(?:you(?:'ve|'re)?|your (?:show|podcast|listeners|audience|inbox))\b|"
    r"\b(?:your|the|\w+'s) (?:[\w-]+ ){0,3}episodes?\b|\bi (?:so |really )?(?:love|admire) (?:how|what|that)\b"
)


_ASKED_BACK = re.compile(
    r"(?i)\b(?:asked|invited|told|promis\w+|agreed|said|suggested|wanted|offered)\b[^.?!]{0,70}"
    r"\b(?:come back|me back|(?:him|her|them) back|back on|return|part two|follow.up|sequel)\b|"
    r"\b(?:invited|asked) back\b|\bwill (?:come back|return|be back)\b"
)


def asked_back(text: str) -> bool:
    """A mail, or a note on an episode, says that a second visit was agreed."""
    return bool(_ASKED_BACK.search(text))


def length_signal(letter: Letter) -> Literal["too-short", "right", "wall-of-text"]:
    count = len(letter.body.split())
    return "too-short" if count < 30 else "wall-of-text" if count > 450 else "right"


def only_a_link(letter: Letter) -> bool:
    """The pitch itself may be behind the link, where no agent looks."""
    return bool(letter.links) and len(stems(letter.prose)) < 10


def praises_an_episode(sentence: str) -> bool:
    """Such a sentence names a past guest and a past subject, and neither is the pitch's."""
    return bool(_PRAISE.search(sentence))


def speaks_of_the_show(sentence: str, past_guests: Iterable[str]) -> bool:
    """What is said of the host, the audience or a past guest is in the show's words, whatever is pitched."""
    return bool(_ABOUT_THE_SHOW.search(sentence)) or any(
        " " in name and name in sentence for name in past_guests
    )
