"""A spreadsheet's cells: text that must never become a formula, and dates that have become numbers."""

import re
from datetime import UTC, datetime, timedelta

from greenroom.base.saved_text import one_line

_DAY_ZERO = datetime(1899, 12, 30, tzinfo=UTC)
_LONGEST = 32_000
# Where the list separator is a semicolon, Excel starts a new cell at each one, even between quotes.
_FORMULA_START = re.compile(r'(^|;)(?=[\s"]*[=+\-@＝＋－＠])')


def as_text(text: str) -> str:
    return _FORMULA_START.sub(r"\1'", one_line(text))[:_LONGEST]


def spreadsheet_moment(text: str) -> datetime | None:
    """A date that has lost its format is a count of days."""
    if not re.fullmatch(r"\d{5}(?:[.,]\d+)?", text):
        return None
    return _DAY_ZERO + timedelta(days=float(text.replace(",", ".")))
