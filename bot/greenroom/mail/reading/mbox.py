"""Splits an mbox one mail at a time. The standard library's reader has no size limit."""

import re
from collections.abc import Iterator
from functools import partial
from io import TextIOWrapper
from itertools import chain, pairwise
from typing import BinaryIO

from greenroom.domain.mail import MAX_MAIL_BYTES
from greenroom.domain.saved_text import wide_encoding

# The clock time tells a separator from a sentence that starts with "From" and was not escaped.
_SEPARATOR = re.compile(rb"(?:\xef\xbb\xbf)?From \S{0,300} .{0,40}?\d:\d\d")
_HEADER = re.compile(rb">?[!-9;-~]{1,80}[ \t]*:")
_ESCAPED_FROM = re.compile(rb">++From ")
_CHUNK_BYTES = 1024 * 1024


def starts_mbox(head: bytes) -> bool:
    return re.match(rb"(?:\xef\xbb\xbf)?\s*+From (?! *:)", head) is not None


def split_mbox(stream: BinaryIO, head: bytes) -> Iterator[bytes]:
    """An oversized mail is cut just past the limit, so the reader refuses it and memory stays bounded."""
    mail = bytearray()
    started = False
    for line, following in pairwise(chain(_lines(stream, head), [b""])):
        if not started:
            started = starts_mbox(line)
        elif _SEPARATOR.match(line) and _HEADER.match(following):
            yield _without_final_blank_line(mail)
            mail.clear()
        elif len(mail) <= MAX_MAIL_BYTES + 2:
            mail += line[1:] if _ESCAPED_FROM.match(line) else line
    if started:
        yield _without_final_blank_line(mail)


def _lines(stream: BinaryIO, head: bytes) -> Iterator[bytes]:
    """An editor may have saved the file in UTF-16, or with old Mac line ends."""
    wide = wide_encoding(head)
    if not wide and b"\n" in head[:4096]:
        return iter(partial(stream.readline, _CHUNK_BYTES), b"")
    text = TextIOWrapper(stream, wide or "latin-1", "replace")
    return (
        line.encode("utf-8" if wide else "latin-1") for line in iter(partial(text.readline, _CHUNK_BYTES), "")
    )


def _without_final_blank_line(mail: bytearray) -> bytes:
    extra = 2 if mail.endswith(b"\r\n\r\n") else 1 if mail.endswith(b"\n\n") else 0
    return bytes(mail[: len(mail) - extra])
