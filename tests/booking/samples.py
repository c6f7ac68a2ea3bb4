"""Values that the booking tests share."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from greenroom.booking.calendar_port import OwnEvent, digest_of
from greenroom.booking.itip import Meeting
from greenroom.domain.times.slots import Span

NEW_YORK = ZoneInfo("America/New_York")


def march(day: int, hour: float = 0, hours: float = 1) -> Span:
    """In UTC, in 2027. The 8th is a Monday, and New York's clocks go forward on the 14th."""
    start = datetime(2027, 3, day, tzinfo=UTC) + timedelta(hours=hour)
    return Span(start, start + timedelta(hours=hours))


def own(uid: str, span: Span) -> OwnEvent:
    return OwnEvent(span.start, span.end, digest_of(uid))


FORTNIGHT = march(8, hours=14 * 24)
_MEETING = Meeting(
    uid="greenroom-1",
    sequence=0,
    span=march(9, 15),
    summary="Recording: Zoë Müller, on bees; and wasps",
    description="Join here:\nhttps://studio.example/room?a=1,2",
    location="https://studio.example/room",
    organizer='"Host, Ada" <host@show.example>',
    attendees=("zoe@guest.example", "pat@agency.example"),
    stamp=datetime(2027, 3, 1, 9, tzinfo=NEW_YORK),
)


def meeting(**changes) -> Meeting:
    return replace(_MEETING, **changes)


def ics(*events: str, uid: str = "theirs") -> str:
    """Each event is its properties, parted by spaces."""
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:test"]
    for event in events:
        lines += ["BEGIN:VEVENT", f"UID:{uid}", "DTSTAMP:20270101T000000Z", *event.split(), "END:VEVENT"]
    return "\r\n".join([*lines, "END:VCALENDAR", ""])
