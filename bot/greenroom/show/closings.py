"""The part of a learnt closing that may go out before the host has accepted it: a sign-off, a name, a signature."""

import re
from collections.abc import Sequence

from greenroom.show.recurring import LASTING, Written

_LINK = re.compile(r"\S*(?:://|@|\w\.[^\W\d]{2,})\S*")
# No list tells what is private. These words only show that a line tells or asks something.
_TELLS = re.compile(
    r"(?i)\b(?:i(?![.\w])|me|my(?! (?:very )?(?:best|thanks|regards|warm))|we|our|he|his|him|she|her|they|am|is|are"
    r"|was|were|has|have(?! an? )|had|not|please|sorry|until|currently|p\.? ?s)\b|\w['’](?:t|m|d|ll|re|ve)\b"
    r"|\b(?:it|that|there)['’]s\b"
)
_A_USUAL_SIGN_OFF = re.compile(
    r"(?i)(?:(?:all|the|very|with|many|kind(?:est)?|warm(?:est|ly)?|best|good|wishes|regards|thanks?|you|again|and"
    r"|cheers|yours|sincerely|truly|faithfully|take|care|talk|speak|soon|luck|x+)\b[ ,.!]*)+"
)
_JOINS_NAMES = frozenset(
    "a an and at by de der for from in of on the to van von host producer editor".split()
)
_MOST_WORDS_IN_A_MOTTO = 8


def without_sentences(closing: str, written: Sequence[Written]) -> str:
    """`written` is newest first."""
    lines = closing.split("\n")
    kept: list[str] = []
    for at, line in enumerate(lines):
        below = next(filter(None, lines[at + 1 :]), "")
        may_sign_off = not any(kept) and not (below.endswith(",") or _A_USUAL_SIGN_OFF.fullmatch(below))
        if (
            not line
            or _A_USUAL_SIGN_OFF.fullmatch(line)
            or _is_a_label(line, written)
            or (may_sign_off and _is_a_sign_off(line, written))
        ):
            kept.append(line)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).strip()


def _is_a_label(line: str, written: Sequence[Written]) -> bool:
    """Names, titles and ways to reach them. Other words must have stood there all along."""
    text = _LINK.sub("", line).strip()
    words = re.findall(r"[^\W\d_]+", text)
    ends_a_sentence = re.search(r"\b[a-z]\w+[.!?]+(?:\s|$)", text)
    if ends_a_sentence or _tells(text):
        return False
    ordinary = [word for word in words if word.islower() and len(word) > 1 and word not in _JOINS_NAMES]
    return not ordinary or (len(words) <= 2 and _is_in_most(line, written)) or _has_lasted(line, written)


def _is_a_sign_off(line: str, written: Sequence[Written]) -> bool:
    words = len(line.split())
    if _tells(line):
        return False
    if line.endswith(","):
        return words <= 4 or _has_lasted(line, written)
    is_short = words <= 2 and not line.endswith((".", "!", "?"))
    return is_short or (words <= _MOST_WORDS_IN_A_MOTTO and _has_lasted(line, written))


def _tells(text: str) -> bool:
    """Among capitals alone, such a word is part of a name or a title: "We Are Farmers"."""
    return bool(_TELLS.search(text)) and (not text.istitle() or text.endswith((".", "!", "?")))


def _is_in_most(line: str, written: Sequence[Written]) -> bool:
    return 2 * len(_having(line, written)) > len(written)


def _has_lasted(line: str, written: Sequence[Written]) -> bool:
    """It is among their earliest replies and their latest, so it is no news."""
    having, few = _having(line, written), max(2, len(written) // 5)
    ends = written[:few], written[-few:]
    return all(_having(line, end) for end in ends) and having[0].to.at - having[-1].to.at >= LASTING


def _having(line: str, written: Sequence[Written]) -> list[Written]:
    return [each for each in written if line in each.said.closing.split("\n")]
