"""Reads a CSV export as numbered rows.

Not clevercsv: 0.8 finds no header below a title, and turns quoting off if the start of a file has no quotes.
"""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, pairwise, zip_longest
from typing import TextIO

from greenroom.base.saved_text import plain_key
from greenroom.mail.files.rows import Row, bounded_lines
from greenroom.mail.forms import labels
from greenroom.mail.forms.typed_addresses import only_an_address
from greenroom.mail.limits import MAX_CELL_CHARS, MAX_LINES_IN_A_ROW, MAX_ROW_CHARS

TABLE_SUFFIXES = (".csv", ".tsv")
NO_HEADER = "No column is headed Email or From: add a header row that names the columns."

_DELIMITERS = ",;\t|"
_NO_NAME = re.compile(r'(?:Open-Ended )?Response$|\{"ImportId"')
_MAX_TITLE_ROWS = 20
_MAX_HEAD_CHARS = 256 * 1024


@dataclass(frozen=True)
class TableLayout:
    delimiter: str
    header_row: int


def find_table_layout(head: str) -> TableLayout | None:
    """The header is the row that best names the columns, one of them an address. Titles may be above it."""
    candidates = []
    for delimiter in _DELIMITERS:
        records = islice(
            _records(iter(io.StringIO(head[:_MAX_HEAD_CHARS], newline="")), delimiter), _MAX_TITLE_ROWS
        )
        rows = [(number, cells) for number, (cells, _) in enumerate(records, 1) if cells and any(cells)]
        for (number, cells), (_, below) in pairwise([*rows, (0, [])]):
            names = [cell for cell in cells if cell.strip()]
            # Columns named in another language are known by what is under them, below any titles.
            is_wide = all(len(cells) > len(list(filter(None, above))) for at, above in rows if at < number)
            is_labelled = any(map(_is_address_column, names))
            if len(names) > 1 and (is_labelled or (is_wide and _heads_an_address(cells, below))):
                rank = (is_labelled, sum(map(_is_known_column, names)), len(names), -number)
                is_second = (
                    _continues_the_header(cells) and sum(map(bool, dict(rows).get(number - 1, ()))) > 1
                )
                candidates.append((rank, TableLayout(delimiter, number - is_second)))
    return max(candidates, key=lambda each: each[0])[1] if candidates else None


def table_rows(stream: TextIO, layout: TableLayout) -> Iterator[Row]:
    """Rows are numbered as a spreadsheet numbers them."""
    records = islice(_records(bounded_lines(stream), layout.delimiter), layout.header_row - 1, None)
    names = next(records, (None, ""))[0] or []
    header = _unique(names)
    for number, (cells, original) in enumerate(records, layout.header_row + 1):
        if cells and number == layout.header_row + 1 and _continues_the_header(cells):
            header = _unique(_joined(names, cells))
        elif cells is None and len(original) > MAX_CELL_CHARS:
            yield Row(number, problem=f"The row is longer than the limit of {MAX_CELL_CHARS:,} characters.")
        elif cells is None:
            problem = (
                f"A quotation mark in the row is never closed, or not within {MAX_LINES_IN_A_ROW:,} lines: "
                'close it, and double any " in the text.'
            )
            yield Row(number, problem=problem, original=original)
        elif any(cell.strip() for cell in cells[len(header) :]):
            problem = f"The row has {len(cells)} cells, the header {len(header)}: put quotes around its text."
            yield Row(number, problem=problem, original=original)
        elif any(cell.strip(" `\x1a") for cell in cells) and _unique(cells) != header:
            yield Row(number, dict(zip(header, cells, strict=False)), original=original)


def _continues_the_header(cells: list[str]) -> bool:
    """Survey tools name a question's parts, or its kind, in a second row. That has no entry number."""
    has_names = any(_NO_NAME.match(cell) or plain_key(cell) in labels.ADDRESS for cell in cells)
    return (
        has_names and "@" not in "".join(cells) and (not cells[0].strip() or bool(_NO_NAME.match(cells[0])))
    )


def _joined(above: list[str], below: list[str]) -> list[str]:
    pairs = (
        (top, "" if _NO_NAME.match(part) else part) for top, part in zip_longest(above, below, fillvalue="")
    )
    return [part if _is_known_column(part) else f"{top} {part}" for top, part in pairs]


def _records(lines: Iterator[str], delimiter: str) -> Iterator[tuple[list[str] | None, str]]:
    """Each record's cells and text. An unclosed quote gives None, and does not swallow the rows after it."""
    # The limit is global to the process, and its default is less than one long pitch.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARS))
    returned: deque[str] = deque()
    taken: list[str] = []

    def take() -> Iterator[str]:
        size = 0
        while len(taken) < MAX_LINES_IN_A_ROW and (
            line := returned.popleft() if returned else next(lines, "")
        ):
            taken.append(line)
            if (size := size + len(line)) > MAX_ROW_CHARS:
                raise csv.Error
            yield line

    while True:
        taken.clear()
        cells: list[str] | None
        try:
            cells = next(csv.reader(take(), delimiter=delimiter, skipinitialspace=True, strict=True))
        except StopIteration:
            return
        except csv.Error:
            returned.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells = _cells_of_one_line(taken[0], delimiter)
        yield cells, "".join(taken)


def _cells_of_one_line(line: str, delimiter: str) -> list[str] | None:
    """Stray quotes are harmless as long as they pair up within the line."""
    with suppress(csv.Error):
        if len(line) <= MAX_ROW_CHARS and line.count('"') % 2 == 0:
            return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return None


def _is_address_column(name: str) -> bool:
    return labels.is_address_label(name) and "@" not in name and not re.search(r"[;\t|]|,\S", name)


def _heads_an_address(cells: list[str], below: list[str]) -> bool:
    return len(cells) == len(below) and "@" not in "".join(cells) and any(map(only_an_address, below))


def _is_known_column(name: str) -> bool:
    is_listed = plain_key(name) in (*labels.ADDRESS, *labels.NAME, *labels.SUBJECT, *labels.TEXT)
    return is_listed or labels.is_date_label(name)


def _unique(names: list[str]) -> list[str]:
    """Column names, told apart where a form asks the same question twice."""
    seen: dict[str, int] = {}
    unique = []
    for name in (each.strip().lstrip("\ufeff") or "_unnamed" for each in names):
        seen[name] = seen.get(name, 0) + 1
        unique.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return unique
