"""Holds and bookings follow from the case, so every change of a case brings them into line."""

from dataclasses import replace

from greenroom.cases.tasks import CaseTask
from greenroom.domain.cases.case import Case
from greenroom.domain.cases.lifecycle import State
from greenroom.domain.times.booking import Booking
from greenroom.domain.times.slots import Span
from greenroom.ledger.books import Books

_HOLDS_NOTHING = (State.DECLINED, State.IGNORED, State.PASSED_ON, State.WAITLISTED, State.CANCELLED)


def without_lapsed_holds(case: Case) -> Case:
    """For good, so that they do not come back with the case after another guest has been given them."""
    if case.state not in _HOLDS_NOTHING:
        return case
    return replace(case, booking=case.booking.changed(reserved=(), holds_until=None))


def align_slots(books: Books, case: Case) -> None:
    booking = case.booking
    if booking.uid is None:
        return
    wanted = _holds(booking)
    if booking.booked:
        wanted[booking.uid] = Span(booking.booked, booking.booked + booking.length), True
    if books.slots.keep_only(case.id, wanted):
        books.tasks.request(CaseTask.CALENDAR, case.id)


def rewrite_events(books: Books, case: Case) -> None:
    """For when what they say has changed, and not their times."""
    for slot in books.slots.of_case(case.id):
        books.slots.tell_again(slot)
        books.tasks.request(CaseTask.CALENDAR, case.id)


def _holds(booking: Booking) -> dict[str, tuple[Span, bool]]:
    return {
        f"{booking.uid}-hold-{start.timestamp():.0f}": (Span(start, start + booking.length), False)
        for start in booking.held
    }
