"""Reading the track record. Old weeks are kept as sums, so a report costs the same after years as after a month."""

from dataclasses import replace
from datetime import UTC, datetime, time, timedelta

from pydantic import AwareDatetime

from greenroom.autonomy.totals import Totals, add_up
from greenroom.domain.records.track_record import RoutedPitch
from greenroom.ledger.books import Books, Ledger
from greenroom_agents.contracts import Frozen

FELL_BACK = "fell-back"
_OLD_WEEKS = "old-weeks"
# Time for a pitch to be answered or audited.
_STAYS_RECENT = timedelta(weeks=2)
_EVER = datetime(1970, 1, 1, tzinfo=UTC)


class _OldWeeks(Frozen):
    """A cache: it is used only while nothing has happened to the cases in it."""

    since: AwareDatetime
    until: AwareDatetime
    last_event: int
    totals: Totals


def read_pitches(
    books: Books, *, since: datetime | None = None, given_before: datetime | None = None
) -> list[RoutedPitch]:
    pitches = books.track_record.routed_pitches(since or _EVER, given_before=given_before)
    audited = {audit.case_id: audit.wrong for audit in books.digests.audits()}
    return [replace(p, audited_as_wrong=audited[p.case_id]) if p.case_id in audited else p for p in pitches]


def read_totals(books: Books) -> Totals:
    since = _counted_since(books)
    old = _old_weeks(books, since)
    start = old.until if old else since
    pitches = read_pitches(books, since=max(since, books.track_record.reach_of_lists(start)))
    recent = add_up(pitches, lambda pitch: pitch.routed_at >= start, books.now)
    return old.totals + recent if old else recent


def sum_up_old_weeks(ledger: Ledger) -> None:
    with ledger.read() as books:
        # Sampling rates are worked out by the ISO week in UTC.
        day = (books.now - _STAYS_RECENT).astimezone(UTC).date()
        until = datetime.combine(day - timedelta(days=day.weekday()), time(), UTC)
        since, first = _counted_since(books), books.activity.first_routing()
        old = _old_weeks(books, since)
        if first is None or max(first, since) >= until or (old and old.until == until):
            return
        totals = add_up(read_pitches(books, since=since), lambda pitch: pitch.routed_at < until, books.now)
        old = _OldWeeks(since=since, until=until, last_event=books.track_record.last_event(), totals=totals)
    with ledger.write() as books:
        books.controls.set(_OLD_WEEKS, old)


def drop_old_weeks(books: Books) -> None:
    """For a change that takes cases off their lists, after which their neighbours cannot be found."""
    books.controls.set(_OLD_WEEKS, {})


def _counted_since(books: Books) -> datetime:
    """After a fall back, the good record from before says nothing about the host's taste as it is now."""
    fall_backs = books.track_record.show_events(FELL_BACK)
    if not fall_backs:
        return _EVER
    return min(datetime.fromisoformat(fall_backs[-1].detail["since"]), fall_backs[-1].at)


def _old_weeks(books: Books, since: datetime) -> _OldWeeks | None:
    stored = books.controls.get(_OLD_WEEKS)
    old = _OldWeeks(**stored) if stored else None
    stands = (
        old and old.since == since and not books.track_record.old_cases_changed(old.until, old.last_event)
    )
    return old if stands else None
