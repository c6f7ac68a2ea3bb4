"""Spots a scheduler's notice of a booking, which is full of the words of a pitch and offers nothing."""

import re

from greenroom_agents.reading.letter import Letter

_MEETING = r"(?:event|meeting|appointment|booking|call|session|invitation)"
_HAPPENED = r"(?:scheduled|rescheduled|booked|confirmed|cancell?ed|updated)"
_ANNOUNCES = re.compile(
    rf"(?im)^\W*(?:new|updated|{_HAPPENED}) {_MEETING}\b|"
    rf"\b{_MEETING}(?: [^.\n]{{0,60}}?)? (?:has been|was|is) {_HAPPENED}\b|^\W*{_MEETING} {_HAPPENED}\b|"
    rf"\b(?:has|just) {_HAPPENED} (?:an?|your|the) |\byou have an? (?:new )?{_MEETING}\b|^invitation:"
)
_DETAIL = re.compile(
    r"(?im)^\W{0,3}(?:event |invitee |meeting )?(what|when|where|who|type|invitee|attendees?|organi[sz]er|date|"
    r"time|location|duration|time ?zone)(?:[ /&]+(?:and )?time)?\W{0,3}(?::|$)"
)
_CLOCK = re.compile(r"(?i)\d:\d\d|\d ?[ap]m\b")
_OPENING_CHARS = 300


def announces_a_booking(letter: Letter) -> bool:
    """A person who writes of a meeting does not also list its details under labels."""
    opening = f"{letter.subject}\n{letter.body[:_OPENING_CHARS]}"
    details = {label.lower() for label in _DETAIL.findall(letter.body)}
    return len(details) > 1 and bool(_ANNOUNCES.search(opening) and _CLOCK.search(letter.body))
