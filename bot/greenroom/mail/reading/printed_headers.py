"""Finds where a client printed an earlier mail into the text: a block of headers, or "On ..., X wrote:"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from greenroom.mail.mime.addresses import Mailbox, has_address, mailbox_in_text
from greenroom.mail.reading.client_words import (
    FIELD_BY_LABEL,
    FORWARD_MARKER,
    LABEL_IN_A_LINE,
    ORIGINAL_MARKER,
    WROTE,
    Field,
)

_LABELLED = re.compile(r"\*{0,2}([^:：*<>@]{1,25}?) ?\*{0,2}[:：]\*{0,2}(?!//)\s*+(.*)")
_RULE = re.compile(r"[-_=—*]{5,}+")
_DASHED_TITLE = re.compile(r"[-_=—]{2,}+ ?([^-_=—].{2,70}?) ?[-_=—]{2,}+")
_CLOCK_OR_DATE = re.compile(r"\d:\d\d|\d[./-]\d\d?[./-]\d")
_NAME_AT_THE_END = re.compile(r"[\"«“„] ?([^\"«»“”„]{1,100}?) ?[\"»”“]$")
_MAX_LINE_CHARS = 1000


@dataclass(frozen=True)
class EarlierMail:
    """Lines `start` to `end` introduce an earlier mail, whose text follows."""

    start: int
    end: int
    author: Mailbox = field(default_factory=Mailbox)
    fields: dict[Field, str] = field(default_factory=dict)
    announced_as_forward: bool = False


def unquote(line: str) -> str:
    return line.lstrip("> \t").rstrip()


def is_quoted(line: str) -> bool:
    return line.lstrip().startswith(">")


def find_earlier_mails(lines: Sequence[str]) -> Iterator[EarlierMail]:
    bare = [unquote(line)[:_MAX_LINE_CHARS] for line in lines]
    index = 0
    while index < len(bare):
        found = bare[index] and (_announced(bare, index) or _header_block(bare, index) or _wrote(bare, index))
        if found:
            yield found
        index = found.end if found else index + 1


def _announced(lines: Sequence[str], start: int) -> EarlierMail | None:
    """A line such as "----- Forwarded message -----", and the headers after it."""
    line = lines[start]
    dashed = _DASHED_TITLE.match(line)
    title = dashed[1] if dashed else line if len(line) < 60 else ""
    is_forward = FORWARD_MARKER.search(title) is not None
    is_original = ORIGINAL_MARKER.search(title) is not None
    if not (dashed or is_forward or is_original or _RULE.fullmatch(line)):
        return None
    if dashed and Field.FROM in _run_together_fields(line[dashed.end() :]):
        # The long line may have been wrapped on the way.
        readings = {
            end: _run_together_fields(" ".join(lines[start:end])[dashed.end() :])
            for end in range(start + 1, start + 6)
        }
        end = next((end for end, fields in readings.items() if Field.SUBJECT in fields), start + 1)
        return EarlierMail(start, end, mailbox_in_text(readings[end][Field.FROM]), readings[end], is_forward)
    following = next((index for index in range(start + 1, min(start + 6, len(lines))) if lines[index]), None)
    if following is None:
        return None
    block = _header_block(lines, following, announced=is_forward or is_original)
    if block := block or (_wrote(lines, following) if is_forward else None):
        return EarlierMail(start, block.end, block.author, block.fields, is_forward)
    return EarlierMail(start, start + 1) if dashed and is_original else None


def _header_block(lines: Sequence[str], start: int, *, announced: bool = False) -> EarlierMail | None:
    fields: dict[Field, str] = {}
    current: Field | None = None
    end = start
    for index in range(start, min(start + 30, len(lines))):
        line = lines[index]
        label, value = _labelled(line)
        if announced and index == start and not label and (unknown := _LABELLED.match(line)):
            # In a language that is not listed, the address under the announcement is still the writer's.
            label, value = (Field.FROM, unknown[2]) if has_address(unknown[2]) else (None, "")
        if label and (label not in fields or label in (Field.OTHER, Field.CC)):
            current, fields[label] = label, value
        elif current is None:
            return None
        elif label:
            break
        elif not line:
            # HTML mail can leave a blank line after every header.
            upcoming = _labelled(lines[index + 1])[0] if index + 1 < len(lines) else None
            is_spaced = index == start + 1 or not lines[start + 1]
            if upcoming is None or upcoming in fields or (Field.SUBJECT in fields and not is_spaced):
                break
        elif _continues(lines, index, current, fields[current]):
            fields[current] = f"{fields[current]} {line}".strip()
        elif not (_LABELLED.match(line) and _header_follows(lines, index)):
            break
        end = index + 1
    # A form's "From:" and "Subject:", or a trip's "From:", "To:" and "Date:", are not a mail's headers.
    author = mailbox_in_text(fields.get(Field.FROM, ""))
    enough = 2 if announced else 3 if author.address or Field.SUBJECT in fields else 99
    if Field.FROM not in fields or len(fields) < enough:
        return None
    return EarlierMail(start, end, author, fields)


def _labelled(line: str) -> tuple[Field | None, str]:
    match = _LABELLED.match(line)
    return (FIELD_BY_LABEL.get(match[1].strip().casefold()), match[2]) if match else (None, "")


def _header_follows(lines: Sequence[str], index: int) -> bool:
    return index + 1 < len(lines) and _labelled(lines[index + 1])[0] is not None


def _continues(lines: Sequence[str], index: int, current: Field, value: str) -> bool:
    """Whether a line is the rest of a header that was wrapped."""
    line = lines[index]
    if _LABELLED.match(line) and not value.endswith(("<", ",", ";")):
        return False
    if not value or _header_follows(lines, index):
        return True
    lists_people = current in (Field.FROM, Field.TO, Field.CC, Field.REPLY_TO)
    return (
        lists_people and has_address(line) and (value.endswith(("<", ",", ";")) or line.endswith((">", ",")))
    )


def _run_together_fields(text: str) -> dict[Field, str]:
    """Yahoo prints all the headers on one line with nothing between them, the subject last."""
    fields: dict[Field, str] = {}
    labels = list(LABEL_IN_A_LINE.finditer(text))
    for label, following in zip(labels, [*labels[1:], None], strict=False):
        name = FIELD_BY_LABEL[label[1].casefold()]
        is_last = following is None or name is Field.SUBJECT
        fields.setdefault(
            name, text[label.end() : None if is_last or not following else following.start()].strip()
        )
        if is_last:
            break
    return fields


def _wrote(lines: Sequence[str], start: int) -> EarlierMail | None:
    """An attribution, which a client may have wrapped over up to three lines."""
    for end in range(start + 1, min(start + 3, len(lines)) + 1):
        if not lines[end - 1]:
            return None
        if not lines[end - 1].endswith((":", "：")):
            continue
        line = " ".join(lines[start:end])
        if end > start + 1 and not _is_wrapped(lines[start], " ".join(lines[start + 1 : end])):
            return None
        return EarlierMail(start, end, _author_of(line)) if _is_attribution(line) else None
    return None


def _is_wrapped(first: str, rest: str) -> bool:
    """A wrapped attribution has its date on the first line. Otherwise that line is the writer's own."""
    rest_is_dated = re.search(r"\d{4}.{0,30}\d:\d\d", rest) is not None
    return _CLOCK_OR_DATE.search(first) is not None and not rest_is_dated and not first.endswith(("!", "?"))


def _is_attribution(line: str) -> bool:
    if len(line) > 300 or not line.endswith((":", "：")):
        return False
    has_date, has_verb = _CLOCK_OR_DATE.search(line) is not None, WROTE.search(line) is not None
    if has_verb:
        return has_date or has_address(line)
    return has_date and has_address(line) and line.rstrip(":： ").endswith(">")


def _author_of(attribution: str) -> Mailbox:
    box = mailbox_in_text(attribution)
    before = attribution.partition("<")[0].strip()
    if quoted := _NAME_AT_THE_END.search(before):
        return Mailbox(box.address, mailbox_in_text(quoted[1]).name)
    words: list[str] = []
    for word in reversed(box.name.split()):
        if not word[0].isupper() or word.endswith(",") or word in ("AM", "PM") or any(map(str.isdigit, word)):
            break
        words.insert(0, word)
    return Mailbox(box.address, " ".join(words) if box.address else "")
