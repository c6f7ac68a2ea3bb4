"""Reading how far auto mode can be trusted."""

from dataclasses import replace
from datetime import datetime, timedelta

from greenroom.domain.mode import Mode
from greenroom.domain.policy import Policy
from greenroom.domain.track_record import RoutedPitch
from greenroom.domain.trust_report import TrustReport, build_report
from greenroom.ledger.books import Books

FELL_BACK = "fell-back"


def read_trust(books: Books, policy: Policy) -> TrustReport:
    pitches = read_pitches(books)
    days = _time_in_shadow(books, pitches[0].routed_at) / timedelta(days=1) if pitches else 0
    fall_backs = books.trust.show_events(FELL_BACK)
    if fall_backs:
        # The good record from before says nothing about the host's taste as it is now.
        since = datetime.fromisoformat(fall_backs[-1].detail["since"])
        pitches = [pitch for pitch in pitches if pitch.routed_at >= since]
    return build_report(
        pitches, policy.trust, books.controls.mode, days, books.now, after_a_fall_back=bool(fall_backs)
    )


def read_pitches(books: Books, *, given_before: datetime | None = None) -> list[RoutedPitch]:
    audited = {audit.case_id: audit.wrong for audit in books.oversight.audits()}
    return [
        replace(pitch, audited_as_wrong=audited[pitch.case_id]) if pitch.case_id in audited else pitch
        for pitch in books.trust.routed_pitches(given_before=given_before)
    ]


def _time_in_shadow(books: Books, first_pitch: datetime) -> timedelta:
    """Days before the first pitch showed nothing, so they do not count."""
    total, mode, since = timedelta(), Mode.SHADOW, first_pitch
    switches = [(event.at, Mode(event.detail["mode"])) for event in books.trust.show_events("mode-switched")]
    for at, following in [*switches, (books.now, mode)]:
        if mode is Mode.SHADOW and at > since:
            total += at - since
        mode, since = following, max(at, since)
    return total
