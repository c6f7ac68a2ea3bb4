"""A recording as iCalendar text: for a guest's mail (RFC 5546), and for the host's calendar (RFC 4791)."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import unquote
from typing import TYPE_CHECKING

from greenroom.domain.times.slots import Span

if TYPE_CHECKING:
    from icalendar import Event, vCalAddress

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


@dataclass(frozen=True)
class Meeting:
    uid: str
    """Stays the same when the meeting is moved or cancelled."""
    sequence: int
    """Must rise with each move and with a cancellation, or the guest's calendar ignores the news."""
    span: Span
    summary: str
    description: str
    location: str
    organizer: str
    """A From header: `Name <address>` or a bare address."""
    attendees: tuple[str, ...]
    stamp: datetime
    tentative: bool = False


def invitation(meeting: Meeting) -> str:
    return _message(meeting, "REQUEST", _status(meeting))


def cancellation(meeting: Meeting) -> str:
    return _message(meeting, "CANCEL", "CANCELLED")


def stored_event(meeting: Meeting) -> str:
    """Has no organizer and no attendees, since a server that sees them may send invitations of its own."""
    return _calendar(_event(meeting, _status(meeting), stored_description(meeting)), method=None)


def stored_description(meeting: Meeting) -> str:
    """The host still wants to see who is coming."""
    guests = f"With: {', '.join(meeting.attendees)}" if meeting.attendees else ""
    return "\n\n".join(filter(None, [meeting.description, guests]))


def _status(meeting: Meeting) -> str:
    return "TENTATIVE" if meeting.tentative else "CONFIRMED"


def _message(meeting: Meeting, method: str, status: str) -> str:
    if not meeting.attendees:
        raise ValueError(f"Meeting {meeting.uid} has no attendee to write to.")
    event = _event(meeting, status, meeting.description)
    event.add("organizer", _person(meeting.organizer))
    asking = {"PARTSTAT": "NEEDS-ACTION", "RSVP": "TRUE"} if method == "REQUEST" else {}
    for attendee in dict.fromkeys(meeting.attendees):
        event.add("attendee", _person(attendee), parameters={"ROLE": "REQ-PARTICIPANT", **asking})
    return _calendar(event, method)


def _event(meeting: Meeting, status: str, description: str) -> "Event":
    from icalendar import Event

    event = Event()
    event.add("uid", meeting.uid)
    event.add("sequence", meeting.sequence)
    event.add("dtstamp", meeting.stamp.astimezone(UTC))
    event.add("dtstart", meeting.span.start)
    event.add("dtend", meeting.span.end)
    event.add("summary", _one_line(meeting.summary))
    event.add("status", status)
    event.add("transp", "OPAQUE")
    if description:
        event.add("description", _CONTROLS.sub("", description))
    if meeting.location:
        event.add("location", _one_line(meeting.location))
    return event


def _person(header: str) -> "vCalAddress":
    from icalendar import vCalAddress

    header = _one_line(header)
    named = re.fullmatch(r"(.*)<([^<>]*)>", header)
    person = vCalAddress(f"mailto:{named[2].strip() if named else header}")
    if named and (name := unquote(named[1].strip())):
        person.params["CN"] = name
    return person


def _calendar(event: "Event", method: str | None) -> str:
    from icalendar import Calendar

    calendar = Calendar()
    calendar.add("prodid", "-//Greenroom//Booking//EN")
    calendar.add("version", "2.0")
    if method:
        calendar.add("method", method)
    calendar.add_component(event)
    return str(calendar.to_ical(), "utf-8")


def _one_line(text: str) -> str:
    return " ".join(_CONTROLS.sub(" ", text).split())
