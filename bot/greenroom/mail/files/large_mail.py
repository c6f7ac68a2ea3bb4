"""Brings a mail that is over the limit under it, by keeping only the start of each large part."""

import binascii
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from io import BytesIO
from typing import BinaryIO

from greenroom.base.user_files import MB
from greenroom.domain.mail import MAX_MAIL_BYTES

MAX_SKIMMED_BYTES = 200 * MB
_KEPT_OF_A_PART = MB
# With these, the most parts that a mail may have still fit.
_PLENTY, _KEPT_AFTER_PLENTY = 16 * MB, 16 * 1024
_PICTURE_LINE = re.compile(rb"[A-Za-z0-9+/=\r\n]{40,}")
_LONG_PICTURE = re.compile(rb"(?<![A-Za-z0-9+/])([A-Za-z0-9+/]{1000})[A-Za-z0-9+/]+")
_KEPT_LINES_OF_A_PICTURE = 8


class _Part:
    """A picture that was pasted into HTML stands between its words, which must not be cut off with it."""

    def __init__(self) -> None:
        self._is_html = self._is_base64 = False
        self._picture_lines = 0

    def without_pictures(self, line: bytes) -> bytes:
        start = line[:60].lower()
        self._is_html |= start.startswith(b"content-type:") and b"text/html" in start
        self._is_base64 |= start.startswith(b"content-transfer-encoding:") and b"base64" in start
        if not self._is_html:
            return line
        html = line
        if self._is_base64:
            with suppress(binascii.Error):
                html = binascii.a2b_base64(line)
        self._picture_lines = self._picture_lines + 1 if _PICTURE_LINE.fullmatch(html) else 0
        if self._picture_lines > _KEPT_LINES_OF_A_PICTURE:
            return b""
        return line if self._is_base64 else _LONG_PICTURE.sub(rb"\1", line)


class MailBuffer:
    """Collects a mail line by line. One that cannot be shortened ends just past the limit, to be refused."""

    def __init__(self) -> None:
        self._kept = bytearray()
        self._seen = 0
        self._is_cutting = False
        self._is_mid_line = False
        self._room: float = MAX_SKIMMED_BYTES
        self._part = _Part()

    @property
    def is_full(self) -> bool:
        return self._seen > MAX_SKIMMED_BYTES or len(self._kept) > MAX_MAIL_BYTES + 2

    def add(self, line: bytes) -> None:
        """A long line may come in pieces."""
        if self.is_full:
            return
        self._seen += len(line)
        if self._is_cutting:
            self._add_if_it_fits(line)
            return
        self._kept += line
        if len(self._kept) > MAX_MAIL_BYTES:
            whole, self._kept, self._is_cutting = BytesIO(self._kept), bytearray(), True
            for each in lines_of(whole):
                self._add_if_it_fits(each)

    def __bytes__(self) -> bytes:
        return bytes(self._kept)

    def _add_if_it_fits(self, line: bytes) -> None:
        # Every MIME boundary starts so, and no line of base64 does.
        if line.startswith(b"--") and not self._is_mid_line:
            self._room = _KEPT_OF_A_PART if len(self._kept) < _PLENTY else _KEPT_AFTER_PLENTY
            self._part = _Part()
            if not self._kept.endswith(b"\n"):
                self._kept += b"\n"
        if self._room > 0 and (kept := self._part.without_pictures(line)):
            self._kept += kept
            # Without line ends, so that a file and the mailbox's copy of it are cut at the same place.
            self._room -= len(kept.rstrip(b"\r\n")) or 1
        self._is_mid_line = not line.endswith(b"\n")


def within_the_limit(lines: Iterable[bytes]) -> bytes:
    buffer = MailBuffer()
    for line in lines:
        buffer.add(line)
        if buffer.is_full:
            break
    return bytes(buffer)


def lines_of(stream: BinaryIO) -> Iterator[bytes]:
    return iter(partial(stream.readline, _KEPT_OF_A_PART), b"")
