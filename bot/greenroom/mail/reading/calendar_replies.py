"""Reads a calendar's answer from the calendar part, since the words around it are in any language."""

from datetime import datetime
from email.message import Message
from typing import Any

from greenroom.base.ical_text import for_parsing, values_of
from greenroom.base.saved_text import clean_text, one_line
from greenroom.domain.mail import CalendarReply, Rsvp
from greenroom.mail.mime import structure
from greenroom.mail.mime.addresses import safe_address

_MAX_BYTES = 200_000
_MOST_PARTS = 3
_MAX_COMMENT_CHARS = 3000


def read_calendar_reply(message: Message, author: str) -> CalendarReply | None:
    parts = [
        part
        for part in structure.own_parts(message)
        if part.get_content_subtype() in ("calendar", "ics")
        or structure.file_name(part).lower().endswith(".ics")
    ]
    return next(filter(None, (_read(part, author) for part in parts[:_MOST_PARTS])), None)


def _read(part: Message, author: str) -> CalendarReply | None:
    from icalendar import Calendar

    if len(structure.part_bytes(part)) > _MAX_BYTES:
        return None
    try:
        calendar = Calendar.from_ical(for_parsing(structure.part_text(part)).encode())
        method = str(calendar.get("method") or part.get_param("method") or "").upper()
        if method not in ("REPLY", "COUNTER"):
            return None
        return _reply(calendar.walk("VEVENT")[0], author, is_counter=method == "COUNTER")
    except (ValueError, LookupError, TypeError, AttributeError):
        # The mail is then read like any other, so that a person sees it.
        return None


def _reply(event: Any, author: str, *, is_counter: bool) -> CalendarReply:
    attendees = {safe_address(str(each).split(":")[-1]): each for each in values_of(event, "attendee")}
    # A REPLY lists only who answers, and may come from a calendar's own address. A COUNTER may list everyone.
    address = next(iter(attendees)) if len(attendees) == 1 and not is_counter else author
    said = attendees[address].params if address in attendees else {}
    status = str(said.get("PARTSTAT", "")).lower()
    start = event.decoded("dtstart", None)
    comments = [*map(str, values_of(event, "comment")), str(said.get("X-RESPONSE-COMMENT", ""))]
    return CalendarReply(
        uid=one_line(str(event.get("uid", "")))[:300],
        is_counter=is_counter,
        attendee=address,
        rsvp=Rsvp(status) if status in tuple(Rsvp) and not is_counter else None,
        # A time without a zone could be anyone's.
        start=start if isinstance(start, datetime) and start.tzinfo else None,
        sequence=int(event["sequence"]) if "sequence" in event else None,
        comment=clean_text(next(filter(str.strip, comments), "")).strip()[:_MAX_COMMENT_CHARS],
    )
