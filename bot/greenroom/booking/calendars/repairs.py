"""Mends what calendar programs write against the standard, where it would make a busy time look free."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, tzinfo
from typing import Any

from greenroom.base.ical_text import values_of


def part_events_that_share_an_id(events: Sequence[Any]) -> None:
    """Of several with one UID only the latest revision would count, but rotas give every shift the same."""
    by_uid = defaultdict(list)
    for event in events:
        if "UID" in event and "RECURRENCE-ID" not in event:
            by_uid[str(event["UID"])].append(event)
    for uid, sharing in by_uid.items():
        # The series keeps the UID, by which its exceptions find it.
        sharing.sort(key=lambda event: ("RRULE" in event, int(event.get("SEQUENCE", 0))), reverse=True)
        by_start: dict[date, Any] = {}
        for number, event in enumerate(sharing):
            latest = by_start.setdefault(event["DTSTART"].dt, event)
            if int(event.get("SEQUENCE", 0)) < int(latest.get("SEQUENCE", 0)):
                event["UID"] = latest["UID"]
            elif number:
                event["UID"] = f"{uid}/{number}"


def keep_moved_repeats(events: Sequence[Any], zone: tzinfo) -> None:
    """Some programs strike a moved repeat's old time from the series, which would take the new time with it."""

    def instant(value: date) -> date:
        return value.replace(tzinfo=value.tzinfo or zone) if isinstance(value, datetime) else value

    struck = set()
    for event in events:
        for line in values_of(event, "EXDATE"):
            struck |= {(str(event.get("UID")), instant(each.dt)) for each in line.dts}
    for event in events:
        old = event.get("RECURRENCE-ID")
        if old and (str(event.get("UID")), instant(old.dt)) in struck and old.dt != event["DTSTART"].dt:
            event["UID"] = f"{event.get('UID')}/{event.pop('RECURRENCE-ID').dt}"


def keep_the_last_repeat(rule: Any, start: date, zone: tzinfo) -> None:
    """UNTIL should be written as DTSTART is. A day includes all of itself, and a bare time is the event's own."""
    if not rule.get("UNTIL"):
        return
    until = rule["UNTIL"][0]
    if not isinstance(until, datetime):
        until = datetime.combine(until, time(23, 59, 59))
    if not isinstance(start, datetime):
        until = max(until.date(), until.astimezone(zone).date()) if until.tzinfo else until.date()
    elif start.tzinfo is None:
        until = until.astimezone(zone).replace(tzinfo=None) if until.tzinfo else until
    elif until.tzinfo is None and until.year < date.max.year:
        until = until.replace(tzinfo=start.tzinfo).astimezone(UTC)
    rule["UNTIL"] = [until]
