"""Tells what kind of file holds the mail, and reads it one mail at a time."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path, PurePath

from greenroom.base.saved_text import encoding_of, name_non_text
from greenroom.domain.mail import MAX_MAIL_BYTES, Incoming
from greenroom.mail.files.emlx import is_emlx, open_emlx
from greenroom.mail.files.json_rows import JSON_SUFFIXES, is_json, json_rows
from greenroom.mail.files.large_mail import lines_of, within_the_limit
from greenroom.mail.files.mbox import split_mbox, starts_mbox
from greenroom.mail.files.rows import Row
from greenroom.mail.files.table_rows import (
    NO_HEADER,
    TABLE_SUFFIXES,
    find_table_layout,
    table_rows,
)
from greenroom.mail.forms import fields
from greenroom.mail.limits import MAX_BAD_ROWS_RUNNING
from greenroom.mail.mime import structure
from greenroom.mail.reading.filing import filing_by_place, is_in_a_maildir
from greenroom.mail.reading.reader import MailReader

_HEAD_BYTES = 256 * 1024
_ROWS_TO_RECOGNISE_MAIL = 200


class NotMail(Exception):
    """The file plainly holds no mail. The message says what it is instead."""


@dataclass(frozen=True)
class MailFile:
    path: Path
    place: PurePath
    """Its name, under the folders down from the one that the host pointed at. Empty for a nameless pipe."""
    source: str
    was_named: bool = False


def read_file(file: MailFile, reader: MailReader) -> Iterator[Incoming]:
    with file.path.open("rb") as stream:
        head = stream.read(_HEAD_BYTES)
    suffix, in_maildir = file.place.suffix.lower(), is_in_a_maildir(file.place)
    text = structure.plain_bytes(head)
    if is_emlx(head):
        raw, flagged = open_emlx(_whole(file.path))
        yield reader.read(raw, file.source, filing_by_place(file.place, is_mbox=False, flagged=flagged))
    elif starts_mbox(text) and not in_maildir and (suffix == ".mbox" or _has_headers(text)):
        filing = filing_by_place(file.place, is_mbox=suffix != ".eml", was_named=file.was_named)
        with file.path.open("rb") as stream:
            for number, (raw, filed_at) in enumerate(split_mbox(stream, head), 1):
                source = file.source if suffix == ".eml" and number == 1 else f"{file.source}:{number}"
                yield reader.read(raw, source, replace(filing, at=filed_at))
    elif (
        in_maildir
        or suffix == ".eml"
        or (structure.looks_like_mail(head) and suffix not in (*JSON_SUFFIXES, *TABLE_SUFFIXES))
    ):
        yield reader.read(_whole(file.path), file.source, filing_by_place(file.place, is_mbox=False))
    elif what := name_non_text(head):
        raise NotMail(f"It is {what}: save the mail as .eml or mbox, or the table as CSV.")
    elif not head.strip():
        raise NotMail("It is empty.")
    else:
        yield from _read_rows(file, reader, head)


def _whole(path: Path) -> bytes:
    with path.open("rb") as stream:
        return within_the_limit(lines_of(stream))


def _has_headers(mbox: bytes) -> bool:
    return structure.looks_like_mail(mbox.partition(b"\n")[2])


def _read_rows(file: MailFile, reader: MailReader, head: bytes) -> Iterator[Incoming]:
    path, source = file.path, file.source
    encoding = encoding_of(_telling_sample(path))
    opening = head.decode(encoding, "replace")
    suffix = file.place.suffix.lower()
    holds_json = is_json(file.place, opening)
    layout = None if holds_json else find_table_layout(opening)
    if not holds_json and layout is None:
        other = "It is not a mail, an mbox, JSON Lines or a form's CSV export."
        raise NotMail(NO_HEADER if suffix in TABLE_SUFFIXES else other)

    def rows() -> Iterator[Row]:
        with path.open(encoding=encoding, errors="replace", newline="" if layout else None) as stream:
            yield from table_rows(stream, layout) if layout else json_rows(stream)

    def could_be_mail(row: Mapping[str, object]) -> bool:
        if holds_json:
            return fields.looks_like_mail(row)
        # Prose with commas in it can pass for a table.
        return any("@" in str(cell) for cell in row.values()) and (
            fields.looks_like_mail(row) or fields.looks_like_an_entry(row)
        )

    is_declared = file.was_named and suffix in (".jsonl", ".ndjson", *TABLE_SUFFIXES)
    sample = islice(rows(), _ROWS_TO_RECOGNISE_MAIL)
    if not is_declared and not any(row.fields and could_be_mail(row.fields) for row in sample):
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
        incoming = _read_row(row, place, reader, is_json=holds_json)
        bad_rows_running = 0 if incoming.mail else bad_rows_running + 1
        yield incoming


def _read_row(row: Row, place: str, reader: MailReader, *, is_json: bool) -> Incoming:
    incoming = None
    if row.fields is not None:
        incoming = reader.read_saved_row(row.fields, place, is_a_table=not is_json)
    if incoming and incoming.mail:
        return incoming
    kept = row.original.encode("utf-8", "replace")
    refusal = incoming.refusal if incoming else row.problem
    return Incoming(place, kept if len(kept) <= MAX_MAIL_BYTES else b"", refusal=refusal)


def _telling_sample(path: Path) -> bytes:
    """The first accent of an export may be anywhere in it. The sample ends on a whole character."""
    with path.open("rb") as stream:
        while (chunk := stream.read(_HEAD_BYTES)) and b"\0" not in chunk:
            if not (chunk := chunk + stream.readline(MAX_MAIL_BYTES)).isascii():
                break
    return chunk
