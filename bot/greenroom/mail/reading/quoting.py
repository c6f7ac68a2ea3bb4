"""Splits what a mail says from the history that it quotes.

Not mail-parser-reply: 1.36 misplaces the split in ordinary replies, and takes quadratic time on a long line.
"""

import re
import textwrap
from collections.abc import Sequence
from itertools import groupby, pairwise

from greenroom.mail.reading.client_words import CLIENT_ADVERT
from greenroom.mail.reading.printed_headers import find_earlier_mails, is_quoted

_QUOTE_MARK = re.compile(r"^[ \t]*+> ?")
_MOST_INLINE_ANSWERS = 10
_PICTURE_PLACEHOLDER = re.compile(r"\[cid:[^\]\s]{1,200}\]|\ufffc")


def split_history(text: str, *, is_reply: bool) -> tuple[str, str]:
    """The new text and the quoted history. Answers written between or below quoted lines are new text."""
    lines = text.split("\n")
    in_history = [is_reply and is_quoted(line) for line in lines]
    marked_to_the_end = False
    for earlier in find_earlier_mails(lines):
        in_history[earlier.start : earlier.end] = [True] * (earlier.end - earlier.start)
        following = next((index for index in range(earlier.end, len(lines)) if lines[index].strip()), None)
        if (
            not is_quoted(lines[earlier.end - 1])
            and following is not None
            and not is_quoted(lines[following])
        ):
            # Without quote marks nothing shows where the earlier mail ends.
            in_history[earlier.end :] = [True] * (len(lines) - earlier.end)
            break
        if not marked_to_the_end:
            in_history[earlier.end :] = map(is_quoted, lines[earlier.end :])
            marked_to_the_end = True
    new = [line for line, quoted in zip(lines, in_history, strict=True) if not quoted]
    history = [line for line, quoted in zip(lines, in_history, strict=True) if quoted]
    if not is_reply and not "".join(new).strip():
        # A pitch laid out as a memo, with From and To at the top, quotes nothing.
        return drop_client_noise(remove_quote_level(lines)), ""
    return drop_client_noise("\n".join(new)), tidy("\n".join(_QUOTE_MARK.sub("", line) for line in history))


def inline_answers(text: str) -> tuple[tuple[str, str], ...]:
    """What was typed between quoted lines, each passage after the quoted line above it."""
    lines = [line for line in text.split("\n") if _QUOTE_MARK.sub("", line).strip()]
    runs = [(quoted, list(run)) for quoted, run in groupby(lines, is_quoted)]
    pairs = [
        (_QUOTE_MARK.sub("", above[-1]).strip()[:300], drop_client_noise("\n".join(typed))[:300])
        for (quoted, above), (_, typed) in pairwise(runs)
        if quoted
    ]
    # Words below a whole quoted mail answer all of it, unless others were typed further up.
    is_below_it_all = len(pairs) == 1 and not runs[-1][0] and len(runs[-2][1]) > 1
    return () if is_below_it_all else tuple(pair for pair in pairs if pair[1])[:_MOST_INLINE_ANSWERS]


def remove_quote_level(lines: Sequence[str]) -> str:
    """The text of a mail that a client has quoted or indented as a whole."""
    first = next((line for line in lines if line.strip()), "")
    if is_quoted(first):
        lines = [_QUOTE_MARK.sub("", line) for line in lines]
    return textwrap.dedent("\n".join(lines))


def drop_client_noise(text: str) -> str:
    """Drops "Sent from my iPhone" and its kin. The signature stays: it often says who the guest is."""
    lines = _PICTURE_PLACEHOLDER.sub("", text).split("\n")
    kept = [line for line in lines if len(line) > 300 or not CLIENT_ADVERT.fullmatch(line.strip())]
    while kept and not kept[-1].strip(" \t-_>"):
        kept.pop()
    return tidy("\n".join(kept))


def tidy(text: str) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in text.split("\n"))).strip()
