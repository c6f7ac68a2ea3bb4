"""Finds answers that were typed into a copy of our mail that has no quote marks, as Outlook makes."""

import re
from collections.abc import Sequence
from itertools import islice, takewhile

from greenroom.mail.reading.printed_headers import find_earlier_mails, is_quoted

_POINTS_BELOW = re.compile(
    r"(?i)\b(?:answer|repl(?:y|ies|ied)|respon[ds]|comment|note|thought)\w*\b[^.\n]{0,40}"
    r"\b(?:below|in.?line|in (?:red|blue|green|bold|caps|capitals|italics)|next to|under)\b|\bsee in.?line\b"
)
_ANY_TAG = r"\[[^\W\d][\w .'-]{0,30}\]:?|[A-Z]{1,3} ?[:>]+|[-=]+>+|→"
_OURS = re.compile(r"\s*(?:[-*•]|\d{1,2}[.)])\s|.*[?,:]\s*$")


def with_quote_marks(text: str, writer: str) -> str:
    """The text as it would be if the copy were marked, or unchanged where nothing shows such answers."""
    lines = text.split("\n")
    earlier = list(islice(find_earlier_mails(lines), 2))
    if not earlier or (writer and earlier[0].author.name == writer):
        return text
    start, end = earlier[0].end, earlier[1].start if earlier[1:] else len(lines)
    if is_quoted(next(filter(str.strip, lines[start:end]), ">")):
        return text
    is_announced = _POINTS_BELOW.search("\n".join(lines[: earlier[0].start])) is not None
    tags = "|".join([*_tags_of(writer), *([_ANY_TAG] if is_announced else [])])
    marked = _by_tags(lines[start:end], tags) if tags else []
    if is_announced and all(map(is_quoted, marked)):
        marked = _by_questions(lines[start:end])
    if all(map(is_quoted, marked)):
        return text
    return "\n".join([*lines[:start], *marked, *(f"> {line}" for line in lines[end:])])


def _tags_of(writer: str) -> list[str]:
    parts = writer.replace(",", " ").split()
    names = {writer, *parts, "".join(part[0] for part in parts)}
    spellings = "|".join(re.escape(name) for name in sorted(names) if len(name) > 1)
    return [rf"(?i:[\[(<](?:{spellings})[\])>]:?|(?:{spellings}) ?[:>]+)"] if spellings else []


def _by_tags(lines: Sequence[str], tags: str) -> list[str]:
    """An answer runs from its tag to the end of the paragraph, or to the next line of ours."""
    tag = re.compile(rf"(?:^\s*|(?<=[?.)]) +)\*?(?:{tags})\*? ")
    marked, is_theirs = [], False
    for line in lines:
        found = tag.search(line[:1000])
        is_theirs = bool(found) or (is_theirs and bool(line.strip()) and not _OURS.match(line))
        if found:
            marked += [f"> {line[: found.start()]}"] * bool(found.start()) + [line[found.end() :].strip()]
        else:
            marked.append(line if is_theirs else f"> {line}")
    return marked


def _by_questions(lines: Sequence[str]) -> list[str]:
    """Colour is lost in plain text, so what stands straight under a question is taken as its answer."""
    theirs: set[int] = set()
    for index, line in enumerate(lines):
        if line.rstrip().endswith("?"):
            first = index + 1 + (not "".join(lines[index + 1 : index + 2]).strip())
            below = takewhile(lambda each: each.strip() and not _OURS.match(each), lines[first : first + 30])
            theirs.update(range(first, first + len(list(below))))
    return [line if index in theirs else f"> {line}" for index, line in enumerate(lines)]
