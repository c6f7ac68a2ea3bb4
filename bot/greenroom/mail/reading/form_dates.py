"""The date of a row, as forms, spreadsheets and workflow tools write it."""

import re
from contextlib import suppress
from datetime import UTC, datetime

from greenroom.domain.cells import spreadsheet_moment
from greenroom.domain.saved_text import one_line
from greenroom.mail.reading.headers import parse_date


def parse_form_date(written: str) -> datetime | None:
    """A mail without a date counts from when it arrived."""
    text = one_line(written)[:100]
    with suppress(ValueError, OverflowError, OSError):
        if re.fullmatch(r"\d{10}(?:\d{3})?", text):
            return datetime.fromtimestamp(int(text[:10]), UTC)
        date = datetime.fromisoformat(text)
        return date if date.tzinfo else date.replace(tzinfo=UTC)
    return spreadsheet_moment(text) or _earliest_reading(text) or parse_date(text)


def _earliest_reading(text: str) -> datetime | None:
    """Of a date in figures. Taking 3/4 as the older of its two days errs towards asking a person."""
    figures = re.match(r"(\d{1,4})[/.-](\d{1,2})[/.-](\d{1,4})\b", text)
    if figures is None:
        return None
    first, second, third = map(int, figures.groups())
    year = third + 2000 * (third < 100)
    orders = [(first, second, third)] if first > 31 else [(year, first, second), (year, second, first)]
    readings = []
    for order in orders:
        with suppress(ValueError):
            readings.append(datetime(*order, tzinfo=UTC))
    return min(readings, default=None)
