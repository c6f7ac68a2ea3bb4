"""Takes a refusal apart: the subject, the host's reason, and any exception."""

import re
from dataclasses import dataclass

from greenroom_agents.preferences.blocks import sentences

_UNLESS = re.compile(
    r"(?i)[,;(]?\s?\b(?:unless|except(?:ions?:?)?|apart from|other than|but(?! (?:not?|never)\b)|although|though)\b"
)
_ALLOWS = re.compile(
    r"(?i)\b(?:unless|except\w*|apart from|other than|fine|ok(?:ay)?|welcome|different|yes|allowed|"
    r"consider|interests? (?:me|us)|(?:I|we)(?:'d| would| do)? (?:love|like|want))\b"
)
_NO_EXCEPTIONS = re.compile(
    r"(?i)\b(?:no|without) exceptions?\b|\bnot? (?:even|fine|ok|okay|welcome|allowed)\b"
)


@dataclass(frozen=True)
class Proviso:
    """A refusal that the host softens: "wine, unless it is about grape farming"."""

    refused: str
    allowed: str


def refused(text: str) -> str:
    """What follows the first sentence is the host's reason, or an exception, and not the subject."""
    first, *rest = sentences(text) or [""]
    subject = re.sub(r"(?i)^no\s+", "", _UNLESS.split(first)[0])
    if (aside := re.search(r"\s(?:\(|[-–—] )|;", subject)) and allows(subject[aside.start() :]):
        return subject[: aside.start()]
    continues = rest and len(subject.split()) <= 2 and not _UNLESS.search(first) and not allows(rest[0])
    return f"{subject} {rest[0]}" if continues else subject


def allowed(refusal: str) -> str:
    """What the rest of a refusal lets through, if anything."""
    subject = refused(refusal)
    rest = refusal.partition(subject)[2] if subject else ""
    clause = next(filter(allows, sentences(rest)), "")
    return re.sub(
        r"(?i)^\W*(?:(?:it(?:'s| is)|they(?:'re| are)|really|about|for|when|where|if)\b\W*)*|\)\W*$|"
        r" (?:is|are|=) (?:\w+ )?(?:fine|ok(?:ay)?|welcome|different|allowed)\b.*",
        "",
        next((part for part in reversed(_UNLESS.split(clause)) if re.search(r"\w", part)), ""),
    )


def allows(text: str) -> bool:
    return bool(_ALLOWS.search(text)) and not _NO_EXCEPTIONS.search(text)
