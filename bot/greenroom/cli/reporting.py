"""`report`."""

from greenroom.autonomy.trust import read_trust
from greenroom.base.wording import counted
from greenroom.cli.terminal import open_parts, print_json, say
from greenroom.domain.records.suggestions import Fate


def report(as_json: bool) -> None:
    parts = open_parts()
    with parts.ledger.read() as books:
        trust = read_trust(books, parts.policy)
        suggestions = [each for each in books.learning.suggestions() if each.fate is Fate.OPEN]
    if not as_json:
        for line in trust.lines():
            say(line)
        if suggestions:
            say(f"Your overrides suggest {counted(len(suggestions), 'edit')}; see `greenroom suggestions`.")
        return
    print_json(
        {
            "mode": trust.mode,
            "shadow_days": round(trust.shadow_days, 2),
            "agreement": trust.agreement,
            "verdicts_compared": trust.compared,
            "auto_declines_checked": trust.wrong.seen,
            "auto_declines_wrong": trust.wrong.mistakes,
            "wrong_rate": trust.wrong_rate,
            "wrong_upper": trust.wrong_upper,
            "good_guests_seen": trust.lost.seen,
            "good_guests_lost": trust.lost.mistakes,
            "lost_rate": trust.lost.estimate,
            "lost_upper": trust.lost_upper,
            "lost_cases": trust.lost_cases,
            "verdicts_left_out": trust.left_out,
            "checks_missing": trust.checks_missing,
            "good_guests_missing": trust.good_guests_missing,
            "concerns": trust.concerns,
        }
    )
