"""The hours of the week in which the host records, and how they are written in a setting."""

import re
from dataclasses import dataclass
from datetime import timedelta

DAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


@dataclass(frozen=True, order=True)
class Window:
    """On the host's wall clock. Times count from midnight, so that a window can close at 24:00."""

    weekday: int
    """Monday is 0."""
    opens: timedelta
    closes: timedelta


WEEKDAYS_10_TO_16 = tuple(Window(day, timedelta(hours=10), timedelta(hours=16)) for day in range(5))

_EXAMPLE = "write it like mon-fri 10:00-16:00; sat 9-12"
_DAY_SETS = {"weekday": range(5), "weekend": range(5, 7), "daily": range(7), "everyday": range(7)}
_CLOCK = r"\d{1,2}(?:[:.h]?\d\d)?h?(?: ?[ap]m?\b)?"
_HOURS = re.compile(rf"(?<![\d:.])({_CLOCK})-({_CLOCK})(?![\d:])")
_NOON, _DAY = timedelta(hours=12), timedelta(hours=24)


def parse_windows(text: str) -> tuple[Window, ...]:
    """Hours with no days before them belong to the days named last, or else to weekdays."""
    windows: list[Window] = []
    for part in re.split(r"[;\n|]", text):
        windows += _parse_part(part.strip())
    if not windows:
        raise ValueError(f"no recording hours are given; {_EXAMPLE}")
    return _merged(windows)


def _parse_part(part: str) -> list[Window]:
    *pieces, rest = _HOURS.split(_tidy(part))
    groups = [pieces[at : at + 3] for at in range(0, len(pieces), 3)]
    if _words(rest):
        if not groups or any(_words(days) for days, _, _ in groups):
            raise ValueError(f"{part!r} needs days followed by a start and an end; {_EXAMPLE}")
        groups[0][0] = rest
    windows, days = [], list(range(5))
    for named, start, end in groups:
        days = _parse_days(named) or days
        opens, closes = _parse_hours(start, end)
        windows += [Window(day, opens, closes) for day in days]
    return windows


def _tidy(part: str) -> str:
    text = re.sub(r"([ap])\.m\b\.?", r"\1m", " ".join(part.lower().split()))
    text = re.sub(r"\b(12 ?)?(noon|midday)\b", "12pm", text).replace("midnight", "12am")
    text = re.sub(r"(?<=[a-z])\.(?!\.)", "", text.replace("every day", "everyday"))
    return re.sub(r" ?(?:[-–—]|\.\.|\b(?:to|through|thru|until|till)\b) ?", "-", text)


def _words(text: str) -> list[str]:
    return [word for word in re.split(r"[\s,/&+:.]+", text) if word not in ("", "and", "on", "from", "every")]


def _parse_days(text: str) -> list[int]:
    days: list[int] = []
    for word in _words(text):
        if word.removesuffix("s") in _DAY_SETS:
            days += _DAY_SETS[word.removesuffix("s")]
            continue
        first, _, last = word.partition("-")
        start, end = _parse_day(first), _parse_day(last or first)
        days += [(start + step) % 7 for step in range((end - start) % 7 + 1)]
    return days


def _parse_day(word: str) -> int:
    stem = word.removesuffix("s")
    days = [day for day, name in enumerate(DAY_NAMES) if name.lower().startswith(stem)]
    if len(days) != 1:
        raise ValueError(f"{word!r} is not a day of the week; {_EXAMPLE}")
    return days[0]


def _parse_hours(start: str, end: str) -> tuple[timedelta, timedelta]:
    opens, closes = _parse_clock(start), _parse_clock(end) or _DAY
    # "9-5" ends in the afternoon; "2-5pm" starts in it, and so does "2-5".
    if _lacks_half(end) and closes <= opens < closes + _NOON:
        closes += _NOON
    if _lacks_half(start) and "p" in end and opens + _NOON < closes:
        opens += _NOON
    elif _lacks_half(start) and _lacks_half(end) and opens < timedelta(hours=6) and closes < _NOON:
        opens, closes = opens + _NOON, closes + _NOON
    if closes <= opens:
        fix = "split hours that pass midnight, like fri 22:00-24:00; sat 00:00-02:00"
        raise ValueError(f"{start}-{end} does not end after it starts; {fix}")
    return opens, closes


def _lacks_half(clock: str) -> bool:
    return bool(re.fullmatch(r"([1-9]|1[01])([:.]\d\d)?", clock))


def _parse_clock(clock: str) -> timedelta:
    digits, half = re.sub(r"\D", "", clock), re.search("[ap]", clock)
    hour, minute = (int(digits), 0) if len(digits) <= 2 else divmod(int(digits), 100)
    if minute > 59 or (hour, minute) > (24, 0) or (half and not 1 <= hour <= 12):
        raise ValueError(f"{clock!r} is not a time of day; {_EXAMPLE}")
    if half:
        hour = hour % 12 + (12 if half[0] == "p" else 0)
    return timedelta(hours=hour, minutes=minute)


def _merged(windows: list[Window]) -> tuple[Window, ...]:
    merged: list[Window] = []
    for window in sorted(windows):
        if merged and (last := merged[-1]).weekday == window.weekday and window.opens <= last.closes:
            merged[-1] = Window(last.weekday, last.opens, max(last.closes, window.closes))
        else:
            merged.append(window)
    return tuple(merged)
