"""What a reply told the guest about times becomes true when it has left. The calendar follows."""

from dataclasses import replace

from greenroom.booking.tasks import BookingTask
from greenroom.domain.cases.approval import Question
from greenroom.domain.cases.case import Case
from greenroom.ledger.books import Books
from greenroom.ledger.casework.outbox import Outgoing


def apply_sent_times(books: Books, case: Case, outgoing: Outgoing) -> Case:
    sent = outgoing.draft
    terms, booking = sent.terms, case.booking.changed(reserved=())
    if terms and terms.books:
        booking = booking.changed(booked=terms.books, attendees=sent.recipients, offered=(), holds_until=None)
        books.tasks.request(BookingTask.BRIEF, case.id)
    elif terms and terms.cancels:
        booking = booking.changed(booked=None, offered=(), holds_until=None)
        case = replace(case, invited_at=None)
        books.tasks.request(BookingTask.BRIEF, case.id)
    elif sent.times:
        nudged = case.question is Question.NUDGE
        booking = booking.changed(offered=sent.times, holds_until=books.now + booking.hold, nudged=nudged)
        books.tasks.request(BookingTask.EXPIRE_HOLDS, case.id, booking.holds_until)
    return replace(case, booking=booking)
