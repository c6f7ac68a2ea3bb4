"""Tells what kind of file holds the mail, and reads it one mail at a time."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from greenroom.domain.mail import MAX_MAIL_BYTES, Incoming
from greenroom.domain.saved_text import guess_encoding, name_non_text
from greenroom.mail.reading import fields, mime
from greenroom.mail.reading.json_rows import JSON_SUFFIXES, is_json, json_rows
from greenroom.mail.reading.limits import MAX_BAD_ROWS_RUNNING
from greenroom.mail.reading.mbox import split_mbox, starts_mbox
from greenroom.mail.reading.reader import MailReader
from greenroom.mail.reading.rows import Row
from greenroom.mail.reading.table_rows import (
    NO_HEADER,
    TABLE_SUFFIXES,
    find_table_layout,
    table_rows,
)

_HEAD_BYTES = 256 * 1024
_ROWS_TO_RECOGNISE_MAIL = 200


class NotMail(Exception):
    """The file plainly holds no mail. The message says what it is instead."""


def read_file(path: Path, source: str, reader: MailReader, *, was_named: bool) -> Iterator[Incoming]:
    with path.open("rb") as stream:
        head = stream.read(_HEAD_BYTES)
    suffix = path.suffix.lower()
    must_be_a_mail = suffix == ".eml" or (path.parent.name in ("cur", "new") and _is_maildir_name(path.name))
    if (
        not must_be_a_mail
        and starts_mbox(mime.plain_bytes(head))
        and (suffix == ".mbox" or mime.looks_like_mail(head))
    ):
        with path.open("rb") as stream:
            for number, raw in enumerate(split_mbox(stream, head), 1):
                yield reader.read(raw, f"{source}:{number}")
        return
    if must_be_a_mail or (mime.looks_like_mail(head) and suffix not in (*JSON_SUFFIXES, *TABLE_SUFFIXES)):
        with path.open("rb") as stream:
            yield reader.read(stream.read(min(path.stat().st_size, MAX_MAIL_BYTES) + 1), source)
        return
    if what := name_non_text(head):
        raise NotMail(f"It is {what}: save the mail as .eml or mbox, or the table as CSV.")
    if not head.strip():
        raise NotMail("It is empty.")
    yield from _read_rows(path, source, reader, head, was_named=was_named)


def _is_maildir_name(name: str) -> bool:
    """A Maildir names each mail after the second at which it arrived."""
    return name[:9].isdigit()


def _read_rows(
    path: Path, source: str, reader: MailReader, head: bytes, *, was_named: bool
) -> Iterator[Incoming]:
    encoding = _encoding_of(path, head)
    opening = head.decode(encoding, "replace")
    suffix = path.suffix.lower()
    holds_json = is_json(path, opening)
    layout = None if holds_json else find_table_layout(opening)
    if not holds_json and layout is None:
        other = "It is not a mail, an mbox, JSON Lines or a form's CSV export."
        raise NotMail(NO_HEADER if suffix in TABLE_SUFFIXES else other)

    def rows() -> Iterator[Row]:
        with path.open(encoding=encoding, errors="replace", newline="" if layout else None) as stream:
            yield from table_rows(stream, layout) if layout else json_rows(stream)

    is_declared = was_named and suffix in (".jsonl", ".ndjson", *TABLE_SUFFIXES)
    sample = islice(rows(), _ROWS_TO_RECOGNISE_MAIL)
    if not is_declared and not any(row.fields and fields.looks_like_mail(row.fields) for row in sample):
        problem = next((f"Line {row.number}: {row.problem}" for row in islice(rows(), 1) if row.problem), "")
        raise NotMail(
            problem or "Nothing in it looks like a mail: each row needs the fields from, subject and body."
        )
    bad_rows_running = 0
    for row in rows():
        place = f"{source}:{row.number}"
        if bad_rows_running == MAX_BAD_ROWS_RUNNING:
            # Each refusal becomes a case, and the wrong file can have millions of lines.
            reason = f"{MAX_BAD_ROWS_RUNNING} rows running were refused, which is the limit, so the rest was not read."
            yield Incoming(place, b"", refusal=reason)
            return
        incoming = _read_row(row, place, reader)
        bad_rows_running = 0 if incoming.mail else bad_rows_running + 1
        yield incoming


def _read_row(row: Row, place: str, reader: MailReader) -> Incoming:
    incoming = reader.read_fields(row.fields, place) if row.fields is not None else None
    if incoming and incoming.mail:
        return incoming
    kept = row.original.encode("utf-8", "replace")
    refusal = incoming.refusal if incoming else row.problem
    return Incoming(place, kept if len(kept) <= MAX_MAIL_BYTES else b"", refusal=refusal)


def _encoding_of(path: Path, head: bytes) -> str:
    """The first accent of an export may be anywhere in it."""
    with path.open("rb") as stream:
        while (
            head.isascii()
            and b"\0" not in head
            and (chunk := stream.read(_HEAD_BYTES) + stream.readline(1024))
        ):
            head = chunk
    return guess_encoding(head)
