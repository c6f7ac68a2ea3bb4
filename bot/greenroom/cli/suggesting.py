"""`suggestions`."""

from greenroom.cli.terminal import open_parts, person, print_json, say
from greenroom.domain.records.suggestions import Fate
from greenroom.learning.suggestions import apply_suggestion, open_suggestion, settle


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
        shown = [e for e in books.learning.suggestions() if e.fate is Fate.OPEN or e.id in (apply, dismiss)]
    for each in shown:
        if as_json:
            print_json(vars(each))
        else:
            say(f"Suggestion {each.id}, {each.fate}. {each.grounds} For {each.place}:\n- {each.line}")
    if not shown and not as_json:
        say("No edit is suggested. It takes three overrides on one subject.")
