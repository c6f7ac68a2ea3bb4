"""Reads the dates of one file, however they are spelt, without guessing between day and month."""

import datetime as dt
import re
from collections.abc import Iterable
from dataclasses import dataclass

from greenroom.base.cells import spreadsheet_moment

_DAY_AND_MONTH = re.compile(r"(\d{1,2}) ?([./-]) ?(\d{1,2}) ?\2 ?(\d{4}|\d{2})(?!\d)")
_YEAR_FIRST = re.compile(r"(\d{4}) ?[./年 -] ?(\d{1,2})(?: ?[./月 -] ?(\d{1,2})(?!\d)|$)")
_NO_DATE = {"", "-", "–", "—", "?", "n/a", "na", "none", "null", "tbd", "tba", "unknown"}


class UnreadableDate(ValueError):
    """The message completes the sentence "The date ...", and says how to mend it."""


@dataclass(frozen=True)
class DateSpelling:
    """Whether a file writes the day first. One 25/03/2026 settles every 01/02/2026 beside it."""

    day_first: bool | None

    @classmethod
    def of(cls, texts: Iterable[str]) -> "DateSpelling":
        evidence = set()
        for match in filter(None, map(_DAY_AND_MONTH.match, texts)):
            first, second = int(match[1]), int(match[3])
            if (first > 12) != (second > 12):
                evidence.add(first > 12)
        return cls(evidence.pop() if len(evidence) == 1 else None)

    def parse(self, text: str) -> dt.date | None:
        if text.lower() in _NO_DATE:
            return None
        try:
            date = self._parse(text[:80])
        except UnreadableDate:
            raise
        except (ValueError, OverflowError):
            date = None
        if date is None or not 1900 < date.year < 2200:
            raise UnreadableDate("is not a date: write it like 2026-03-25")
        return date

    def _parse(self, text: str) -> dt.date | None:
        if re.fullmatch(r"\d+(?:\.\d+)?", text) and len(text.partition(".")[0]) > 4:
            return _from_number(text.partition(".")[0])
        if match := _YEAR_FIRST.match(text):
            return dt.date(int(match[1]), int(match[2]), int(match[3] or 1))
        if match := _DAY_AND_MONTH.match(text):
            first, second, year = int(match[1]), int(match[3]), int(match[4])
            year += 2000 if year < 100 else 0
            if first != second and max(first, second) <= 12 and self.day_first is None:
                readings = f"{dt.date(year, second, first)} or {dt.date(year, first, second)}"
                raise UnreadableDate(f"could be day first or month first: write it as {readings}")
            day_first = first > 12 or (second <= 12 and self.day_first)
            return dt.date(year, second, first) if day_first else dt.date(year, first, second)
        return _from_words(text)


def _from_number(digits: str) -> dt.date | None:
    if moment := spreadsheet_moment(digits):
        return moment.date()
    if len(digits) == 8:
        return dt.date.fromisoformat(digits)
    if len(digits) in (10, 13):
        return dt.datetime.fromtimestamp(int(digits[:10]), dt.UTC).date()
    return None


def _from_words(text: str) -> dt.date | None:
    from dateutil import parser

    # The parser fills gaps from its default. Two defaults show whether the year was really there.
    one, other = (
        parser.parse(text, default=dt.datetime(year, 1, 1, tzinfo=dt.UTC), ignoretz=True).date()
        for year in (2000, 2004)
    )
    if one != other:
        raise UnreadableDate("has no year: write it like 2026-03-25")
    return one
