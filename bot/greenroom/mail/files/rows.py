"""What JSON Lines and CSV are both read as: numbered rows."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TextIO

from greenroom.domain.mail import MAX_MAIL_BYTES


@dataclass(frozen=True)
class Row:
    number: int
    fields: Mapping[str, object] | None = None
    problem: str = ""
    original: str = ""
    """What the file said, kept with a refusal."""


def bounded_lines(stream: TextIO) -> Iterator[str]:
    """A line over the limit is cut just past it, and its rest is skipped."""
    while line := stream.readline(MAX_MAIL_BYTES + 1):
        yield line
        while len(line) > MAX_MAIL_BYTES and not line.endswith("\n"):
            line = stream.readline(MAX_MAIL_BYTES + 1)
