"""`digest` and `audit`."""

from datetime import date
from pathlib import Path
from typing import Any

from rich.table import Column

from greenroom.base.disk import save
from greenroom.base.errors import UserError
from greenroom.cli.terminal import open_parts, person, print_facts, print_json, print_table, say
from greenroom.digest.page import DigestPage, read_page
from greenroom.digest.text import digest_facts, digest_title, spell_day
from greenroom.digest.weekly import answer_audit, read_digest
from greenroom.domain.records.figures import Digest, Figures
from greenroom.wiring.digest import draw_chart

_EARLIEST = date(2000, 1, 1)


def print_digest(last_day: date | None, chart: Path | None, as_json: bool) -> None:
    parts = open_parts()
    with parts.ledger.read() as books:
        if last_day and not _EARLIEST <= last_day <= parts.policy.hours.day(books.now):
            raise UserError(f"No mail is stored for {last_day}; give --ending a recent day, up to today.")
        page = read_page(books, parts.policy, read_digest(books, parts.policy, last_day))
    if chart:
        save(chart, draw_chart(page.digest))
    if as_json:
        print_json(_record(page))
    else:
        _print(page)


def audit(case_id: int, *, wrong: bool) -> None:
    with open_parts().ledger.write() as books:
        answer = answer_audit(books, case_id, person(), wrong=wrong)
    say(answer)


def _print(page: DigestPage) -> None:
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


def _record(page: DigestPage) -> dict[str, Any]:
    digest = page.digest
    return {
        **_figures(digest.week),
        **digest.model_dump(mode="json", exclude={"week", "before", "problems", "summary"}),
        "problems": page.problems,
        "audit": [case.id for _, case in page.audits],
        "week_before": _figures(digest.before),
    }


def _figures(figures: Figures) -> dict[str, Any]:
    return {
        "first_day": min(figures.mails),
        "last_day": max(figures.mails),
        "ingested": figures.ingested,
        **figures.model_dump(mode="json"),
        "auto_decline_rate": figures.per_pitch(figures.auto_declined),
        "review_rate": figures.per_pitch(figures.reviewed),
        "booked_rate": figures.per_pitch(figures.booked),
        "cost_per_pitch_usd": figures.per_pitch(figures.cost_usd),
    }
