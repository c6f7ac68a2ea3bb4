"""`report`, `suggestions` and `whatif`."""

from functools import partial
from pathlib import Path

from rich.table import Column

from greenroom.adapters.show.files import read_preferences_file
from greenroom.cli.terminal import err, open_parts, person, plain, print_json, print_table, progress_bar, say
from greenroom.domain.errors import UserError
from greenroom.domain.suggestions import Fate
from greenroom.domain.wording import counted
from greenroom.wiring.trust import BorrowedVectors
from greenroom.workflow.replay import stored_pitches
from greenroom.workflow.show import check_understood
from greenroom.workflow.suggestions import apply_suggestion, open_suggestion, settle
from greenroom.workflow.trust import read_trust
from greenroom.workflow.whatif import USUAL_LIMIT, Flip, Replayer


def report(as_json: bool) -> None:
    parts = open_parts()
    with parts.ledger.read() as books:
        trust = read_trust(books, parts.policy)
        suggestions = [each for each in books.trust.suggestions() if each.fate is Fate.OPEN]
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


def suggestions(apply: int | None, dismiss: int | None, as_json: bool) -> None:
    parts = open_parts()
    if apply:
        with parts.ledger.read() as books:
            line = open_suggestion(books, apply).line
        apply_suggestion(parts.library, apply, line, person())
    if dismiss:
        with parts.ledger.write() as books:
            settle(books, open_suggestion(books, dismiss).id, Fate.DISMISSED, person())
    with parts.ledger.read() as books:
        shown = [e for e in books.trust.suggestions() if e.fate is Fate.OPEN or e.id in (apply, dismiss)]
    for each in shown:
        if as_json:
            print_json(vars(each))
        else:
            say(f"Suggestion {each.id}, {each.fate}. {each.grounds} For {each.place}:\n- {each.line}")
    if not shown and not as_json:
        say("No edit is suggested. It takes three overrides on one subject.")


def whatif(path: Path, limit: int | None, as_json: bool) -> None:
    parts = open_parts()
    edited = read_preferences_file(path)
    try:
        check_understood(edited)
    except UserError as problem:
        raise UserError(str(problem).replace("preferences.md", str(path))) from None
    show = parts.show_without_storing()
    with parts.ledger.read() as books:
        pitches = stored_pitches(books, limit or USUAL_LIMIT)
        seen = [version.text for version in books.preferences.latest(2)]
    if edited == show.preferences and (earlier := [text for text in seen if text != edited]):
        # The file was edited in place, so the question is what that edit did.
        show = show.model_copy(update={"preferences": earlier[0]})
        if not as_json:
            say(f"{path} is what is in force, so it is compared with the version before it.", "dim")
    agents = parts.agents_with(BorrowedVectors(parts.ledger))
    replayer = Replayer(parts.ledger, agents, parts.policy, parts.judges)
    with progress_bar() as bar:
        advance = partial(bar.advance, bar.add_task("Replaying", total=len(pitches)))
        result = replayer.what_if(pitches, show, edited, advance)
    if as_json:
        for flip in result.flips:
            print_json(_record(flip))
        if result.failed or result.unpaid:
            err.print(plain(result.summary))
        return
    if result.flips:
        columns: list[str | Column] = [
            "Case",
            "Guest",
            *(Column(name, no_wrap=True) for name in ("Verdict", "Now", "After")),
            "Why",
        ]
        print_table(
            columns,
            [
                (f.pitch.case.id, f.pitch.case.title, f.hosts_answer, f.before, f.after, f.after.reason)
                for f in result.flips
            ],
        )
    say(result.summary)


def _record(flip: Flip) -> dict[str, object]:
    case = flip.pitch.case
    return {
        "id": case.id,
        "guest_name": case.guest_name,
        "subject": case.subject,
        "wanted": flip.pitch.wanted,
        "before": vars(flip.before),
        "after": vars(flip.after),
    }
