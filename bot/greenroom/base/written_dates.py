"""Dates as people, forms, spreadsheets, workflow tools and mbox separators write them."""

import re
from contextlib import suppress
from datetime import UTC, datetime

from greenroom.base.cells import spreadsheet_moment
from greenroom.base.saved_text import one_line

_HOURS_BEHIND = {"EST": 5, "EDT": 4, "CST": 6, "CDT": 5, "MST": 7, "MDT": 6, "PST": 8, "PDT": 7}


def parse_written_date(written: str) -> datetime | None:
    """Taking 3/4 as the older of its two days errs towards asking a person."""
    return min(readings_of(written), default=None)


def readings_of(written: str) -> set[datetime]:
    """Every moment that the text may mean."""
    return {found for day_first in (False, True) if (found := reading_of(written, day_first=day_first))}


def reading_of(written: str, *, day_first: bool, needs_a_day: bool = True) -> datetime | None:
    """`day_first` settles only what the text leaves open. A time without a zone is taken as UTC."""
    from dateutil import parser

    text = one_line(written[:200])[:100]
    if re.fullmatch(r"\d{10}(?:\d{3}|\.\d+)?", text):
        return datetime.fromtimestamp(int(text[:10]), UTC)
    if moment := spreadsheet_moment(text):
        return moment
    # dateutil reads GMT+1 as POSIX does, as an hour behind. Forms mean ahead.
    text = re.sub(r"(?:GMT|UTC) ?(?=[+-]\d)| \(.*\)$|日", " ", re.sub("[年月] ?", "-", text))
    text = re.sub(r"(?<=\d) ?([ap])\. ?m\.?", r" \1m", re.sub(r"(?<=\d)\. (?=\d+\. |\d{4}\b)", ".", text))
    day_first = day_first and not re.match(r"\d{4}", text)
    # What a text leaves out is filled in from these, so a whole date is the same with both.
    fillers = (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 1 + needs_a_day, 1 + needs_a_day, tzinfo=UTC))
    with suppress(ValueError, ArithmeticError):
        one, other = (
            parser.parse(text, default=each, dayfirst=day_first, tzinfos=_offset) for each in fillers
        )
        if one == other and 1900 < one.astimezone(UTC).year < 2200:
            return one
    return None


def _offset(name: str | None, seconds: int | None) -> int:
    return -3600 * _HOURS_BEHIND.get(name or "", 0) if seconds is None else seconds
