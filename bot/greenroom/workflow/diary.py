"""Keeping the ledger and the host's calendar in step, and what falls due as the days pass."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from greenroom.domain.approval import Approval
from greenroom.domain.case import Case
from greenroom.domain.lifecycle import PENDING, State
from greenroom.domain.mode import Mode
from greenroom.domain.policy import Policy
from greenroom.domain.slots import HORIZON, Span, next_free
from greenroom.ledger.books import Books, Ledger
from greenroom.ledger.slots import Slot
from greenroom.ledger.tasks import Lease, LeaseLost, TaskKind
from greenroom.workflow.booking import ask_to_nudge, meeting_of
from greenroom.workflow.calendar_port import Calendar, OwnEvent, digest_of
from greenroom.workflow.changes import amend, ask_a_person
from greenroom.workflow.notices import clear_notice, outage_over, raise_notice, report_outage
from greenroom.workflow.offers import (
    OFFERING,
    ask_again,
    diary_for,
    offer_times,
    remember_busy,
    revisit,
    why_gone,
)
from greenroom_agents.errors import Outage

RelatedEpisodes = Callable[[Case], Sequence[str]]

_FRESH = timedelta(minutes=1)
_READ_EVERY_SECONDS = 120
_WHILE_PAUSED = timedelta(minutes=1)
# A waitlisted guest is not forgotten if no earlier slot opens.
_WAITLIST_AT_LEAST, _WAITLIST_LEAD = timedelta(days=7), timedelta(days=14)


class Diarist:
    def __init__(self, ledger: Ledger, calendar: Calendar, policy: Policy, related: RelatedEpisodes) -> None:
        self._ledger, self._calendar, self._policy, self._related = ledger, calendar, policy, related
        self._reading = threading.RLock()
        self._tried_at: datetime | None = None

    def read(self) -> None:
        """Copies the calendar's busy times into the ledger."""
        with self._reading:
            self._tried_at = now = self._ledger.clock()
            with self._ledger.read() as books:
                before = books.slots.everyones()
            try:
                busy = self._calendar.busy(Span(now - timedelta(days=1), now + HORIZON + timedelta(days=1)))
            except Outage:
                with self._ledger.write() as books:
                    remember_busy(books, None)
                raise
            with self._ledger.write() as books:
                # Holds come and go while the calendar is being read.
                remember_busy(books, _unaccounted_for(busy, [*before, *books.slots.everyones()]))
                outage_over(books, "calendar")

    def read_if_stale(self) -> None:
        """A calendar that is down holds up no card: the card then offers no times, and says why."""
        with self._reading:
            if self._tried_at is None or self._ledger.clock() - self._tried_at > _FRESH:
                try:
                    self.read()
                except Outage as outage:
                    report_outage(self._ledger, outage)

    def catch_up(self, _stop: threading.Event) -> None:
        self.read()
        with self._ledger.read() as books:
            waiting = books.cases.on_open_cards(OFFERING)
        for case_id in waiting:
            with self._ledger.write() as books:
                case = books.cases.get(case_id)
                if case.state is State.AWAITING_REVIEW and case.question in OFFERING:
                    revisit(books, self._policy, case)
        with self._ledger.write() as books:
            self._serve_waitlist(books)

    def watch_once(self, stop: threading.Event) -> None:
        self.catch_up(stop)
        stop.wait(_READ_EVERY_SECONDS)

    def last_look(self, case: Case, approval: Approval) -> None:
        """A busy time is never offered or booked, so a reply that names one waits for the calendar."""
        with self._ledger.read() as books:
            outgoing = books.outbox.for_approval(approval.id)
        if approval.in_shadow or outgoing is None or not outgoing.draft.times:
            return
        self.read()
        with self._ledger.write() as books:
            case = books.cases.get(case.id)
            still_stands = case.state in PENDING and case.approval_id == approval.id
            if still_stands and (why := why_gone(books, self._policy, case, outgoing.draft)):
                ask_again(books, self._policy, case, why)

    def write(self, lease: Lease) -> datetime | None:
        """Tells the calendar of a case's holds and booking. Each write is safe to repeat."""
        with self._ledger.read() as books:
            if books.controls.paused or books.controls.mode is Mode.SHADOW:
                return books.now + _WHILE_PAUSED
            case = books.cases.get(int(lease.key))
            news = [slot for slot in books.slots.of_case(case.id) if slot.released or not slot.in_calendar]
            meetings = [
                meeting_of(books, self._policy, case, slot.starts_at, case.booking.attendees) for slot in news
            ]
        # The booking first, so that its time is never free in between.
        for slot, meeting in sorted(zip(news, meetings, strict=True), key=lambda pair: pair[0].released):
            if slot.released:
                self._calendar.remove(slot.uid)
            elif slot.booked:
                self._calendar.put(replace(meeting, span=slot.span))
            else:
                hold = replace(meeting, uid=slot.uid, span=slot.span, summary=f"Hold: {case.title}")
                self._calendar.put(replace(hold, attendees=(), tentative=True))
            self._note_told(lease, slot)
        return None

    def expire_holds(self, lease: Lease) -> datetime | None:
        """The first time, the host is offered a nudge. The second time, the holds go."""
        self.read_if_stale()
        with self._ledger.write(lease) as books:
            case = books.cases.get(int(lease.key))
            booking = case.booking
            if booking.holds_until is None or booking.holds_until > books.now:
                return booking.holds_until
            if case.state is State.INVITED and not booking.nudged:
                until = books.now + booking.hold
                ask_to_nudge(
                    books,
                    self._policy,
                    replace(case, booking=booking.changed(nudged=True, holds_until=until)),
                )
                return until
            note = (
                "No time was agreed, so the held times were released."
                if case.state is State.INVITED
                else case.note
            )
            amend(books, case, booking=booking.changed(holds_until=None), note=note)
            books.audit.record(case.id, "holds-expired")
        return None

    def brief(self, lease: Lease) -> datetime | None:
        hours = self._policy.hours
        with self._ledger.read() as books:
            case = books.cases.get(int(lease.key))
        start = case.booking.booked
        if start is None or start <= books.now:
            with self._ledger.write(lease) as books:
                clear_notice(books, f"brief:{case.id}")
            return None
        if (due := hours.morning_of(hours.day(start) - timedelta(days=1))) > books.now:
            return due
        found = case.assessment.extraction if case.assessment else None
        lines = {
            "Recording": f"{case.title}, {hours.spell(start)}",
            "Background": "; ".join(found.claimed_expertise[:3] if found else ()),
            "Topics pitched": "; ".join(found.topics_pitched[:5] if found else ()),
            "Links": " ".join(found.proof_links[:5] if found else ()),
            "Related past episodes": "; ".join(self._related(case)),
            "Where": self._policy.booking.recording_link,
        }
        with self._ledger.write(lease) as books:
            if not books.controls.has_run(f"brief:{case.id}", start.isoformat()):
                books.controls.record_run(f"brief:{case.id}", start.isoformat())
                text = "\n".join(f"{label}: {words[:500]}" for label, words in lines.items() if words)
                clear_notice(books, f"brief:{case.id}")
                raise_notice(books, f"brief:{case.id}", text, [case.id])
        return start

    def _note_told(self, lease: Lease, slot: Slot) -> None:
        try:
            with self._ledger.write(lease) as books:
                books.slots.note_told(slot)
                outage_over(books, "calendar")
                if slot.released:
                    self._serve_waitlist(books)
        except LeaseLost:
            # Our write may have landed on top of a newer one by the worker that took over.
            with self._ledger.write() as books:
                books.slots.tell_again(slot)
                books.tasks.request(TaskKind.CALENDAR, slot.case_id)
            raise

    def _serve_waitlist(self, books: Books) -> None:
        """An opening brings back one guest, the most promising."""
        opening_taken = False
        for case in books.cases.in_states({State.WAITLISTED}):
            diary = diary_for(books, case)
            soonest = next_free(self._policy.booking.availability, diary, books.now) if diary else None
            if soonest is None:
                return
            expected = case.booking.next_free
            has_opened = expected is None or soonest < expected
            is_near = (
                books.now > case.updated_at + _WAITLIST_AT_LEAST and soonest < books.now + _WAITLIST_LEAD
            )
            if is_near or (has_opened and not opening_taken):
                opening_taken = True
                note = f"Back from the waitlist: {self._policy.hours.spell(soonest)} is free."
                ask_a_person(
                    books, offer_times(books, self._policy, case), "slot-opened", new_card=True, note=note
                )
            elif soonest != expected:
                books.cases.save(replace(case, booking=case.booking.changed(next_free=soonest)))


def _unaccounted_for(busy: Sequence[Span], slots: Sequence[Slot]) -> list[Span]:
    """Leaves out our events that the ledger counts itself.

    One that was written or moved after the backup that this ledger came from is busy like any other.
    """
    known = {(digest_of(slot.uid), slot.starts_at) for slot in slots}
    about_to_change = {digest_of(slot.uid) for slot in slots if slot.released or not slot.in_calendar}
    return [
        each
        for each in busy
        if not isinstance(each, OwnEvent)
        or not (each.digest in about_to_change or (each.digest, each.start) in known)
    ]
