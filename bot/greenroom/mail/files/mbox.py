"""Splits an mbox one mail at a time. The standard library's reader has no size limit."""

import re
from collections import deque
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from io import TextIOWrapper
from typing import BinaryIO

from greenroom.base.saved_text import encoding_of
from greenroom.base.written_dates import parse_written_date
from greenroom.mail.files.large_mail import MailBuffer

_START = rb"(?:\xef\xbb\xbf)?From"
_FROM_LINE = re.compile(_START + rb"(?: (?! *:)|\r?$)")
_UNIX_DATE = rb"\w{3} \w{3} +\d\d? \d\d?:\d\d(?::\d\d)? (?:\S{1,6} )?\d{4}(?: \S{1,6})?"
_STANDARD = re.compile(_START + rb" (\S{0,300}) +" + _UNIX_DATE + rb"\s*$")
# Programs leave out the date or the sender too, or write the date in their own way.
_ANY_SEPARATOR = re.compile(_START + rb"(?: +\S{1,300})?(?: .{0,40}\d:\d\d.{0,24})?(?<![.!?:,])\s*$")
_ESCAPED_FROM = re.compile(rb">++From ")
_HEADER = re.compile(rb"([!-9;-~]{1,80})[ \t]*:")
# Nobody types these, and no client prints them above a forwarded mail.
_MACHINE_HEADER = re.compile(rb"x-.*|received|return-path|delivered-to|mime-version|content-type|status")
_SHOWN_HEADERS = {b"from", b"to", b"subject", b"date", b"message-id"}
_CHUNK_BYTES = 1024 * 1024
_LONGEST_SEPARATOR = 400
_LINES_AHEAD = 40


def starts_mbox(head: bytes) -> bool:
    return _FROM_LINE.match(head.lstrip().partition(b"\n")[0]) is not None


def separator_date(line: bytes) -> datetime | None:
    """When the mail was put in the file."""
    words = line[:_LONGEST_SEPARATOR].decode("latin-1").split()
    return parse_written_date(" ".join(words[2:])) or parse_written_date(" ".join(words[1:]))


def split_mbox(stream: BinaryIO, head: bytes) -> Iterator[tuple[bytes, datetime | None]]:
    """Each mail, and when it was put in the file."""
    lines = _Lines(_decoded_lines(stream, head))
    while (separator := lines.take()) and not starts_mbox(separator):
        pass
    while separator:
        dates = [separator_date(separator), *(separator_date(lines.take()) for _ in range(_padding(lines)))]
        mail, separator = _read_to_separator(lines)
        yield _without_final_blank_line(mail), min(filter(None, dates), default=None)


class _Lines:
    """Lines that can be looked at before they are taken. After the last comes b""."""

    def __init__(self, lines: Iterator[bytes]) -> None:
        self._lines = lines
        self._ahead: deque[bytes] = deque()

    def take(self) -> bytes:
        return self._ahead.popleft() if self._ahead else next(self._lines, b"")

    def peek(self, index: int) -> bytes:
        while len(self._ahead) <= index:
            self._ahead.append(next(self._lines, b""))
        return self._ahead[index]


def _read_to_separator(lines: _Lines) -> tuple[bytes, bytes]:
    mail = MailBuffer()
    while line := lines.take():
        start = line.rfind(b"From ", -_LONGEST_SEPARATOR)
        if _FROM_LINE.match(line) and _separates(line, lines):
            break
        # Files that were joined leave a separator at the end of the line before.
        if start > 0 and line[start - 1] not in b"> \t" and _STANDARD.match(line, start) and _headers(lines):
            return bytes(mail) + line[:start], line[start:]
        mail.add(line[1:] if _ESCAPED_FROM.match(line) else line)
    return bytes(mail), line


def _separates(line: bytes, lines: _Lines) -> bool:
    """The less a line looks like a separator, the more what follows must look like a mail's headers."""
    names = _headers(lines)
    if not names:
        return False
    shown, machine_made = len(names & _SHOWN_HEADERS), any(map(_MACHINE_HEADER.fullmatch, names))
    if _STANDARD.match(line):
        return True
    if _ANY_SEPARATOR.match(line):
        return machine_made or shown > 1
    return machine_made and b"from" in names


def _padding(lines: _Lines) -> int:
    """How many lines stand between a separator and its headers: exporters repeat it, or leave a gap."""
    for count in range(3):
        line = lines.peek(count)
        if not (line.isspace() or _FROM_LINE.match(line.lstrip(b">"))):
            return count
    return 3


def _headers(lines: _Lines) -> set[bytes]:
    """The names of the headers that come next."""
    names: set[bytes] = set()
    for index in range(_padding(lines), _LINES_AHEAD):
        line = lines.peek(index)
        if header := _HEADER.match(line):
            names.add(header[1].lower())
        elif not (names and line.startswith((b" ", b"\t")) and line.strip()):
            break
    return names


def _decoded_lines(stream: BinaryIO, head: bytes) -> Iterator[bytes]:
    """An editor may have saved the file in UTF-16, or with old Mac line ends."""
    wide = encoding_of(head) if b"\0" in head[:64] else None
    if not wide and b"\n" in head[:4096]:
        return iter(partial(stream.readline, _CHUNK_BYTES), b"")
    text = TextIOWrapper(stream, wide or "latin-1", "replace")
    return (
        line.encode("utf-8" if wide else "latin-1") for line in iter(partial(text.readline, _CHUNK_BYTES), "")
    )


def _without_final_blank_line(mail: bytes) -> bytes:
    extra = 2 if mail.endswith(b"\r\n\r\n") else 1 if mail.endswith(b"\n\n") else 0
    return mail[: len(mail) - extra]
