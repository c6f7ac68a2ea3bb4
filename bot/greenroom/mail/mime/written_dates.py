"""Dates as forms, spreadsheets, workflow tools and mbox separators write them."""

import re
from contextlib import suppress
from datetime import UTC, datetime

from dateutil import parser

from greenroom.base.cells import spreadsheet_moment
from greenroom.base.saved_text import one_line

# What a text leaves out is filled in from one of these, so a whole date is the same with both.
_FILLERS = (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 2, tzinfo=UTC))
_HOURS_BEHIND = {"EST": 5, "EDT": 4, "CST": 6, "CDT": 5, "MST": 7, "MDT": 6, "PST": 8, "PDT": 7}


def parse_written_date(written: str) -> datetime | None:
    """Taking 3/4 as the older of its two days errs towards asking a person."""
    return min(readings_of(written), default=None)


def readings_of(written: str) -> set[datetime]:
    """Every moment that the text may mean. One without a zone is taken as UTC."""
    text = one_line(written[:200])[:100]
    if re.fullmatch(r"\d{10}(?:\d{3}|\.\d+)?", text):
        return {datetime.fromtimestamp(int(text[:10]), UTC)}
    if moment := spreadsheet_moment(text):
        return {moment}
    # dateutil reads GMT+1 as POSIX does, as an hour behind. Forms mean ahead.
    text = re.sub(r"(?:GMT|UTC) ?(?=[+-]\d)| \(.*\)$", " ", text)
    text = re.sub(r"(?<=\d) ?([ap])\. ?m\.?", r" \1m", text)
    orders = [False] if re.match(r"\d{4}", text) else [False, True]
    return {found for day_first in orders if (found := _whole_date(text, day_first=day_first))}


def _whole_date(text: str, *, day_first: bool) -> datetime | None:
    with suppress(ValueError, ArithmeticError):
        one, other = (
            parser.parse(text, default=each, dayfirst=day_first, tzinfos=_offset) for each in _FILLERS
        )
        if one == other and 1970 < one.year < 3000:
            return one.astimezone(UTC)
    return None


def _offset(name: str | None, seconds: int | None) -> int:
    return -3600 * _HOURS_BEHIND.get(name or "", 0) if seconds is None else seconds
