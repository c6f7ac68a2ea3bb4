"""`compare`: another workflow's decisions beside Greenroom's and the host's."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from greenroom.base.wording import counted
from greenroom.cli.row_files import read_row_file
from greenroom.cli.terminal import open_parts, print_json, print_table, say
from greenroom.domain.records.old_decisions import OldDecision, find_columns, read_decision, read_meanings
from greenroom.evaluation.comparison import Compared, Comparison, compare
from greenroom.evaluation.estimates import Estimate, share
from greenroom_agents.contracts import Recommendation

_MEASURES = {
    "agreement": "Agrees with you",
    "good_guests_declined": "Good guests it would decline",
    "bad_pitches_invited": "Bad pitches it would invite",
    "left_to_you": "Left to you",
}


def compare_decisions(path: Path | None, column: str | None, means: Sequence[str], as_json: bool) -> None:
    parts = open_parts()
    if path:
        rows = _read(path, column, means)
        fresh = list(dict.fromkeys(row for row in rows if row))
        # A later export corrects an earlier one.
        about = {(each.sender, each.subject, each.guest) for each in fresh}
        with parts.ledger.write() as books:
            kept = [e for e in books.learning.old_decisions() if (e.sender, e.subject, e.guest) not in about]
            books.learning.replace_old_decisions([*kept, *fresh])
        if not as_json:
            blank = f" Skipped {counted(rows.count(None), 'row')} without a decision." if None in rows else ""
            say(f"Imported {counted(len(fresh), 'decision')}.{blank}")
    with parts.ledger.read() as books:
        comparison = compare(books)
    (_print_json if as_json else _print_tables)(comparison)


def _read(path: Path, column: str | None, means: Sequence[str]) -> list[OldDecision | None]:
    meanings = read_meanings(means)
    file = read_row_file(path)
    columns = find_columns(file.columns, column)
    return file.each(lambda row, _: read_decision(row, columns, meanings))


def _figures(
    pitches: Sequence[Compared], said: Callable[[Compared], Recommendation]
) -> dict[str, Estimate | None]:
    book, decline = Recommendation.BOOK, Recommendation.DECLINE
    return {
        "agreement": share(said(each) is each.host for each in pitches if each.host),
        "good_guests_declined": share(said(each) is decline for each in pitches if each.host is book),
        "bad_pitches_invited": share(said(each) is book for each in pitches if each.host is decline),
        "left_to_you": share(said(each) is Recommendation.HUMAN_REVIEW for each in pitches),
    }


def _both(pitches: Sequence[Compared]) -> Mapping[str, Mapping[str, Estimate | None]]:
    return {"old": _figures(pitches, lambda each: each.old), "new": _figures(pitches, lambda each: each.new)}


def _differences(pitches: Sequence[Compared]) -> list[Compared]:
    differing = [each for each in pitches if len({each.old, each.new, each.host or each.new}) > 1]
    return sorted(differing, key=lambda each: each.host is not Recommendation.BOOK)


def _print_json(comparison: Comparison) -> None:
    pitches = comparison.pitches
    figures = {
        side: {name: each and asdict(each) for name, each in found.items()}
        for side, found in _both(pitches).items()
    }
    listed = [
        {"id": e.case.id, "old": e.old, "new": e.new, "auto_declined": e.auto_declined, "host": e.host}
        for e in pitches
    ]
    print_json({"imported": comparison.imported, "matched": len(pitches), **figures, "pitches": listed})


def _print_tables(comparison: Comparison) -> None:
    pitches = comparison.pitches
    if not comparison.imported:
        say("No decisions have been imported; name the other workflow's CSV export.")
        return
    say(
        f"{len(pitches)} of {comparison.imported} imported decisions match a pitch that Greenroom has judged."
    )
    if len(pitches) < comparison.imported:
        say("A row needs the sender's address, and the subject or guest if they sent several pitches.", "dim")
    if not pitches:
        return
    alike = share(each.old is each.new for each in pitches)
    say(
        f"You gave your own verdict on {sum(each.host is not None for each in pitches)}. Old and new agree on {alike}."
    )
    old, new = _both(pitches).values()
    rows = [(label, old[name] or "-", new[name] or "-") for name, label in _MEASURES.items()]
    print_table(["With 95% intervals", "Old workflow", "Greenroom's advice"], rows)
    if differing := _differences(pitches):
        print_table(
            ["Case", "Guest", "Old", "Greenroom", "You"],
            [
                (e.case.id, e.case.title, e.old, "auto-decline" if e.auto_declined else e.new, e.host or "-")
                for e in differing
            ],
            "Where they differ",
        )
