"""Looking at cases."""

from greenroom.actions.context import Context
from greenroom.actions.permission import its_desk_or_main, reads
from greenroom.cases.dossier import Dossier, read_dossier
from greenroom.cases.viewings import note_shown
from greenroom.domain.cases.lifecycle import DECIDABLE


@reads(its_desk_or_main)
def dossier(context: Context, case_id: int) -> Dossier:
    with context.ledger.read() as books:
        return read_dossier(books, books.cases.get(case_id))


@reads(its_desk_or_main)
def view(context: Context, case_id: int) -> Dossier:
    """Their next verdict on an open case is held to what this returns."""
    shown = dossier(context, case_id)
    if shown.case.state in DECIDABLE:
        with context.ledger.write() as books:
            shown = read_dossier(books, books.cases.get(case_id))
            if shown.case.state in DECIDABLE:
                note_shown(books, shown, context.actor, context.policy.hours)
    return shown
