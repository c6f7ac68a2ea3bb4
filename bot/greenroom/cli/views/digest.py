"""The week's digest."""

from datetime import date

from rich.table import Column

from greenroom.cli.terminal import print_facts, print_table, say
from greenroom.cli.views.records import Record
from greenroom.digest.page import DigestPage
from greenroom.digest.text import digest_facts, digest_title, spell_day
from greenroom.domain.records.figures import Digest, Figures


class _Week(Record):
    first_day: date
    last_day: date
    ingested: int
    mails: dict[date, dict[str, int]]
    pitches: int
    auto_declined: int
    reviewed: int
    degraded: list[int]
    mean_confidence: float | None
    invited: int
    booked: int
    ignored: int
    finished: int
    median_seconds: float | None
    p90_seconds: float | None
    cost_usd: float
    unpriced_steps: int
    auto_decline_rate: float | None
    review_rate: float | None
    booked_rate: float | None
    cost_per_pitch_usd: float | None


class DigestRecord(_Week):
    waiting: int
    quarantined: int
    wrong_rate: float | None
    wrong_upper: float | None
    lost_upper: float | None
    trust: list[str]
    nights_checked: int
    nights_failed: int
    problems: list[str]
    audit: list[int]
    week_before: _Week


def print_digest(page: DigestPage) -> None:
    digest = page.digest
    say(digest_title(digest), "bold")
    print_facts([*digest_facts(digest), ("Trust", "\n".join(digest.trust))])
    for problem in page.problems:
        say(problem, "yellow")
    if digest.week.ingested:
        _print_days(digest)
    if page.stuck:
        rows = [(case.id, case.state, case.title, case.note) for case in page.stuck]
        say("These were stuck or skipped. Rescue one with `greenroom retry ID`.", "bold")
        print_table(["ID", "State", "From", "Why"], rows)
    if page.audits:
        asked = [(c.id, c.title, c.about, c.assessment and c.assessment.main_reason) for _, c in page.audits]
        say("Were these auto-declines right? Answer with `greenroom audit ID right|wrong`.", "bold")
        print_table(["ID", "Guest", "About", "Why it was declined"], asked)


def _print_days(digest: Digest) -> None:
    kinds = [kind for kind, _ in digest.week.by_kind.most_common()]
    print_table(
        ["Day", *(Column(name, justify="right") for name in ("all", *kinds))],
        [
            (spell_day(day), sum(counts.values()), *(counts.get(kind, "") for kind in kinds))
            for day, counts in digest.week.mails.items()
        ],
    )


def digest_record(page: DigestPage) -> DigestRecord:
    digest, audit = page.digest, [case.id for _, case in page.audits]
    return DigestRecord.of(_week(digest.week), page, digest, audit=audit, week_before=_week(digest.before))


def _week(figures: Figures) -> _Week:
    return _Week.of(
        figures,
        first_day=min(figures.mails),
        last_day=max(figures.mails),
        auto_decline_rate=figures.per_pitch(figures.auto_declined),
        review_rate=figures.per_pitch(figures.reviewed),
        booked_rate=figures.per_pitch(figures.booked),
        cost_per_pitch_usd=figures.per_pitch(figures.cost_usd),
    )
