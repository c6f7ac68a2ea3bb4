"""`whatif`."""

from functools import partial
from pathlib import Path

from rich.table import Column

from greenroom.base.errors import UserError
from greenroom.cli.terminal import err, open_parts, plain, print_json, print_table, progress_bar, say
from greenroom.evaluation.replay import stored_pitches
from greenroom.evaluation.whatif import USUAL_LIMIT, Flip, Replayer
from greenroom.show.files import read_preferences_file
from greenroom.show.library import check_understood
from greenroom.wiring.learning import BorrowedVectors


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
