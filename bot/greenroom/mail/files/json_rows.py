"""Reads JSON Lines, or a JSON document, as numbered rows."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import PurePath
from typing import TextIO

from greenroom.base.saved_text import json_values, tidy_json
from greenroom.domain.mail import MAX_MAIL_BYTES
from greenroom.mail.files.json_size import check_json_size
from greenroom.mail.files.rows import Row, bounded_lines
from greenroom.mail.limits import MAIL_LIMIT, Refusal

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_LINES_TO_RECOGNISE = 20


def is_json(path: PurePath, opening: str) -> bool:
    # A table's title may be in brackets too.
    return path.suffix.lower() in JSON_SUFFIXES or re.match(r'\s*+(?:\{|\[\s*+[\[\]{"])', opening) is not None


def json_rows(stream: TextIO) -> Iterator[Row]:
    """One object a line, numbered by line; or a whole document, numbered by position."""
    opening = islice((line for line in bounded_lines(stream) if line.strip()), _LINES_TO_RECOGNISE)
    is_object = [
        isinstance(_load(_bare(line)), dict) for line in opening if line.lstrip().startswith(("{", "["))
    ]
    stream.seek(0)
    if is_object and not is_object[0]:
        rows = _document_rows(stream.read(MAX_MAIL_BYTES + 1))
        # What is broken as a document may be JSON Lines with a bad first line.
        if isinstance(rows, Iterator) or not any(is_object):
            yield from [rows] if isinstance(rows, Row) else rows
            return
        stream.seek(0)
    for number, line in enumerate(bounded_lines(stream), 1):
        text = _bare(line)
        if len(line) > MAX_MAIL_BYTES:
            yield Row(number, problem=f"The line is longer than {MAIL_LIMIT}.")
        elif text not in ("", "[", "]", "[]") and not text.startswith(("#", "//", "```")):
            yield _row(number, _load(text), text)


def _document_rows(text: str) -> Iterator[Row] | Row:
    """Its rows, or one row that says what is wrong with the whole."""
    if len(text) > MAX_MAIL_BYTES:
        return Row(1, problem=f"The JSON is longer than {MAIL_LIMIT}: write one object a line.")
    try:
        check_json_size(text)
        values = json_values(text)
    except (ValueError, RecursionError, Refusal) as error:
        return _row(getattr(error, "lineno", 1), error, text)
    items = (item for value in values for item in (value if isinstance(value, list) else [value]))
    return (_row(number, item, json.dumps(item)) for number, item in enumerate(items, 1))


def _bare(line: str) -> str:
    return line.strip().strip("\ufeff\x1a").removesuffix(",")


def _load(text: str) -> object:
    """The value, or the error."""
    try:
        check_json_size(text)
        with suppress(json.JSONDecodeError):
            return json.loads(text, strict=False)
        return json.loads(tidy_json(text), strict=False)
    except (ValueError, RecursionError, Refusal) as error:
        return error


def _row(number: int, value: object, original: str) -> Row:
    if isinstance(value, dict):
        return Row(number, value, original=original)
    if isinstance(value, json.JSONDecodeError):
        problem = (
            f"The line is not valid JSON: {value.msg.lower().removesuffix(' at')} at column {value.colno}."
        )
    elif isinstance(value, Refusal):
        problem = str(value)
    elif isinstance(value, RecursionError):
        problem = "The JSON is nested deeper than can be read: flatten it."
    else:
        problem = "It is not a JSON object with the fields from, subject and body."
    return Row(number, problem=problem, original=original)
