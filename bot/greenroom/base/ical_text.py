"""Puts iCalendar text in the form that the icalendar library reads rightly."""

import hashlib
import re
from datetime import datetime
from functools import cache, lru_cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

_FOLD = re.compile(r"\n[ \t]")
_CALENDAR_START = re.compile(r"(?im)^(?=BEGIN:VCALENDAR)")
_ZONE_ID = re.compile(r"(?im)^TZID(?:;[^:\n]*+)?:([^\n]*+)")
_ZONE_PARAMETER = re.compile(r'(?i);TZID=("[^"\n]*+"|[^;:\n]*+)')
_ZONE_OF_A_DAY = re.compile(r'(?im);TZID=(?:"[^"\n]*+"|[^;:\n]*+)(?=(?:;VALUE=DATE)?:[\d,]++$)')


def for_parsing(text: str) -> str:
    """A whole day loses its zone, with which it would be read as a midnight."""
    lines = _FOLD.sub("", text.replace("\r\n", "\n").replace("\r", "\n")).split("\n")
    calendars = _CALENDAR_START.split(_ZONE_OF_A_DAY.sub("", "\n".join(map(str.rstrip, lines))))
    return "".join(map(_with_unique_zone_names, calendars))


def values_of(component: Any, name: str) -> list[Any]:
    """The library gives a list only for a property that occurs more than once."""
    found = component.get(name, [])
    return found if isinstance(found, list) else [found]


def _with_unique_zone_names(calendar: str) -> str:
    """The library keeps the first definition of a name for the whole process, and Outlook calls many alike."""
    names: dict[str, str] = {}
    first, *others = re.split(r"(?im)^(?=BEGIN:VTIMEZONE)", calendar)

    def renamed(part: str) -> str:
        found = _ZONE_ID.search(part)
        if found is None or (name := _bare(found[1])) in _standard_zones():
            return part
        definition = part.upper().partition("END:VTIMEZONE")[0]
        names[name] = f"zone-{hashlib.sha256(definition.encode()).hexdigest()[:24]}"
        return f"{part[: found.start()]}TZID:{names[name]}{part[found.end() :]}"

    text = "".join([first, *map(renamed, others)])
    return _ZONE_PARAMETER.sub(lambda used: f";TZID={names.get(_bare(used[1])) or _by_city(used[1])}", text)


@lru_cache(maxsize=100)
def _by_city(name: str) -> str:
    """Outlook may give only "(UTC+01:00) Amsterdam, Berlin". The offset guards against a namesake."""
    shown = re.fullmatch(r"\((?:UTC|GMT)(?:([+-]\d\d):(\d\d))?\) (.+)", _bare(name))
    if shown is None:
        return name
    offset = f"{shown[1] or '+00'}{shown[2] or '00'}"
    cities = tuple(f"/{city.strip().replace(' ', '_')}" for city in shown[3].split(","))
    for zone in sorted(each for each in _standard_zones() if each.endswith(cities)):
        if offset in (f"{datetime(2026, month, 1, tzinfo=ZoneInfo(zone)):%z}" for month in (1, 7)):
            return zone
    return name


def _bare(name: str) -> str:
    return name.replace("\\", "").strip(' "/')


_standard_zones = cache(available_timezones)
