"""`report --json`."""

from greenroom.autonomy.report import TrustReport
from greenroom.cli.views.records import Record


class ReportRecord(Record):
    mode: str
    shadow_days: float
    agreement: float | None
    verdicts_compared: int
    auto_declines_checked: int
    auto_declines_wrong: int
    wrong_rate: float | None
    wrong_upper: float
    good_guests_seen: int
    good_guests_lost: int
    lost_rate: float | None
    lost_upper: float
    lost_cases: list[int]
    verdicts_left_out: int
    checks_missing: int
    good_guests_missing: int
    concerns: list[str]


def report_record(trust: TrustReport) -> ReportRecord:
    return ReportRecord.of(
        trust,
        shadow_days=round(trust.shadow_days, 2),
        verdicts_compared=trust.compared,
        auto_declines_checked=trust.wrong.seen,
        auto_declines_wrong=trust.wrong.mistakes,
        good_guests_seen=trust.lost.seen,
        good_guests_lost=trust.lost.mistakes,
        lost_rate=trust.lost.estimate,
        verdicts_left_out=trust.left_out,
    )
