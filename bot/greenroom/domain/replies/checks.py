"""What code checks in words that no person may see before they leave."""

import re
from functools import lru_cache

from greenroom.domain.cases.conversation import words

_PARAGRAPH_LENGTHS = range(20, 901)
_QUOTED_WORDS = 6

LINK = re.compile(r"://|\bwww\.|\S@\S", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"[\[\]{}<>]|%\w+%|\$\w|\b(?:TODO|TBD|X{3,}|lorem ipsum)\b", re.IGNORECASE)
_DOMAIN_OR_PHONE = re.compile(r"\w\.[^\W\d]{2,}|\d[\d ().-]{6,}\d")
_LINK_OR_NUMBER = re.compile(r"<?\S*(?:://|@|\w\.[^\W\d]{2,})\S*|\+?\d[\d ().-]{6,}\d")
_INTERNALS = re.compile(
    r"\b(?:scor(?:e|es|ed)|overlap|redundancy|freshness|confidence)\b|\b0\.\d", re.IGNORECASE
)


def why_unfit(paragraph: str, preferences: str) -> str | None:
    """Why a generated paragraph may not go out under the host's name, if there is a reason."""
    if len(paragraph) not in _PARAGRAPH_LENGTHS:
        return "its length"
    if not paragraph.replace("\n", " ").isprintable():
        return "hidden characters"
    if _PLACEHOLDER.search(paragraph):
        return "a placeholder"
    if LINK.search(paragraph) or _DOMAIN_OR_PHONE.search(paragraph):
        return "a link, address or number"
    if _INTERNALS.search(paragraph):
        return "talk of scores"
    if _phrases(paragraph) & _phrases(preferences):
        return "a passage from the preferences"
    return None


def is_fit(phrase: str, preferences: str = "") -> bool:
    """For a few words, which may be shorter than a paragraph."""
    return why_unfit(f"{phrase:.<20}", preferences) is None


def is_fit_as_a_habit(text: str, preferences: str = "") -> bool:
    """A link or a number that the host typed time and again is their own."""
    return is_fit(_LINK_OR_NUMBER.sub("", text), preferences)


def is_fit_as_a_signature(line: str) -> bool:
    """It may describe the show in any words, and have the show's own links."""
    return (
        line.isprintable()
        and not re.search(r"(?i)[{}]|\[(?:image|cid|logo|[\w ]*name)", line)
        and not _PLACEHOLDER.search(re.sub(r"\$\d|[<>]|\[[^\[\]]*\]", "", line))
    )


@lru_cache(maxsize=16)
def _phrases(text: str) -> frozenset[tuple[str, ...]]:
    said = words(text)
    starts = range(len(said) - _QUOTED_WORDS + 1)
    return frozenset(tuple(said[start : start + _QUOTED_WORDS]) for start in starts)
