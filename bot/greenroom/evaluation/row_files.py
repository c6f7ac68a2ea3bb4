"""Reading labelled mail and another workflow's decisions. A bad row stops the command, and is named."""

import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from greenroom.base.errors import UserError
from greenroom.base.user_files import MB, read_text
from greenroom.mail.files.json_rows import is_json, json_rows
from greenroom.mail.files.table_rows import NO_HEADER, find_table_layout, table_rows

MAX_ROW_FILE_BYTES = 50 * MB
MAX_ROWS = 100_000

Value = TypeVar("Value")
Fields = Mapping[str, object]


@dataclass(frozen=True)
class RowFile:
    place: str
    """What comes before a row's number in a message."""
    rows: Sequence[tuple[int, Fields]]

    @property
    def columns(self) -> list[str]:
        """A row may stop short of the last columns, so those are found from all rows together."""
        return list({name: None for _, fields in self.rows for name in fields})

    def each(self, read_row: Callable[[Fields, int], Value]) -> list[Value]:
        """`read_row` gets the fields and the row's number, and may raise UserError."""
        values = []
        for number, fields in self.rows:
            try:
                values.append(read_row(fields, number))
            except UserError as problem:
                raise UserError(f"{self.place} {number}: {problem}") from None
        return values


def read_row_file(path: Path) -> RowFile:
    """From JSON Lines or CSV."""
    text = read_text(path, MAX_ROW_FILE_BYTES)
    if not text.strip():
        raise UserError(f"{path} is empty; check that it is the right file.")
    if is_json(path, text):
        place, found = f"{path}, line", json_rows(io.StringIO(text, newline=None))
    elif layout := find_table_layout(text):
        place, found = f"{path}, row", table_rows(io.StringIO(text, newline=""), layout)
    else:
        raise UserError(f"{path}: {NO_HEADER}")
    rows = []
    for row in found:
        if row.fields is None:
            raise UserError(f"{place} {row.number}: {row.problem}")
        rows.append((row.number, row.fields))
        if len(rows) > MAX_ROWS:
            raise UserError(f"{path} has more rows than the limit of {MAX_ROWS:,}; split it.")
    if not rows:
        raise UserError(f"{path} has no rows; check that it is the right file.")
    return RowFile(place, rows)
