"""Reads the dates of one file, however they are spelt, without guessing between day and month."""

import datetime as dt
import re
from collections.abc import Iterable

from greenroom.base.written_dates import reading_of

_DAY_AND_MONTH = re.compile(r"(\d\d?) ?[./-] ?(\d\d?) ?[./-] ?\d\d")
_NO_DATE = {"", "-", "–", "—", "?", "n/a", "na", "none", "null", "tbd", "tba", "unknown"}


class UnreadableDate(ValueError):
    """The message completes the sentence "The date ...", and says how to mend it."""


def possible_orders(texts: Iterable[str]) -> set[bool]:
    """Whether the file may write the day first. One 25/03/2026 settles every 01/02/2026 beside it."""
    pairs = ((int(found[1]), int(found[2])) for found in filter(None, map(_DAY_AND_MONTH.match, texts)))
    return {first > 12 for first, second in pairs if (first > 12) != (second > 12)} or {True, False}


def read_date(text: str, orders: set[bool]) -> dt.date | None:
    if text.lower() in _NO_DATE:
        return None
    readings = (reading_of(text, day_first=each, needs_a_day=False) for each in sorted(orders, reverse=True))
    days = list(dict.fromkeys(each.date() for each in readings if each))
    if len(days) > 1:
        raise UnreadableDate(f"could be day first or month first: write it as {days[0]} or {days[1]}")
    if not days:
        raise UnreadableDate("is not a date, or has no year: write it like 2026-03-25")
    return days[0]
