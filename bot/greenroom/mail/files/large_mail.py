"""Brings a mail that is over the limit under it, by keeping only the start of each large part."""

from collections.abc import Iterable, Iterator
from functools import partial
from io import BytesIO
from typing import BinaryIO

from greenroom.base.user_files import MB
from greenroom.domain.mail import MAX_MAIL_BYTES

MAX_SKIMMED_BYTES = 200 * MB
_KEPT_OF_A_PART = MB
# With these, the most parts that a mail may have still fit.
_PLENTY, _KEPT_AFTER_PLENTY = 16 * MB, 16 * 1024


class MailBuffer:
    """Collects a mail line by line. One that cannot be shortened ends just past the limit, to be refused."""

    def __init__(self) -> None:
        self._kept = bytearray()
        self._seen = 0
        self._is_cutting = False
        self._is_mid_line = False
        self._room: float = MAX_SKIMMED_BYTES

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
            if not self._kept.endswith(b"\n"):
                self._kept += b"\n"
        if self._room > 0:
            self._kept += line
            # Without line ends, so that a file and the mailbox's copy of it are cut at the same place.
            self._room -= len(line.rstrip(b"\r\n")) or 1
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
