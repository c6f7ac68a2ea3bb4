"""Reading how far auto mode can be trusted."""

from datetime import datetime, timedelta

from greenroom.autonomy.report import TrustReport
from greenroom.autonomy.settings import AutonomySettings
from greenroom.autonomy.track_record import FELL_BACK, read_totals
from greenroom.domain.mode import Mode
from greenroom.domain.policy import Policy
from greenroom.ledger.books import Books


def read_trust(books: Books, policy: Policy) -> TrustReport:
    totals, first = read_totals(books), books.activity.first_routing()
    return TrustReport(
        limits=policy.of(AutonomySettings),
        mode=books.controls.mode,
        shadow_days=_time_in_shadow(books, first) / timedelta(days=1) if first else 0,
        agreed=totals.agreed,
        compared=totals.compared,
        wrong=totals.wrong.rate,
        lost=totals.lost.rate,
        lost_cases=tuple(sorted(totals.lost_cases)),
        left_out=totals.left_out,
        overdue=totals.overdue,
        after_a_fall_back=bool(books.track_record.show_events(FELL_BACK)),
    )


def _time_in_shadow(books: Books, first_pitch: datetime) -> timedelta:
    """Days before the first pitch showed nothing, so they do not count."""
    total, mode, since = timedelta(), Mode.SHADOW, first_pitch
    switches = [
        (event.at, Mode(event.detail["mode"])) for event in books.track_record.show_events("mode-switched")
    ]
    for at, following in [*switches, (books.now, mode)]:
        if mode is Mode.SHADOW and at > since:
            total += at - since
        mode, since = following, max(at, since)
    return total
