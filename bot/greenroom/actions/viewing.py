"""Looking at one case."""

from dataclasses import dataclass

from greenroom.actions.context import Context
from greenroom.actions.permission import its_desk, its_desk_or_main, reads
from greenroom.cases.changing.viewings import note_shown
from greenroom.cases.presenting.dossier import Dossier, read_dossier
from greenroom.domain.cases.approval import Approval
from greenroom.domain.cases.lifecycle import DECIDABLE
from greenroom.ledger.casework.outbox import Outgoing
from greenroom.ledger.running.trail import Event, Handoff
from greenroom.review.verdicts import check_open

__all__ = ["Handoff", "Outgoing"]  # Surfaces take the types of results from here.


@dataclass(frozen=True)
class Trail:
    handoffs: list[Handoff]
    approvals: list[Approval]
    replies: list[Outgoing]
    events: list[Event]


@reads(its_desk_or_main)
def dossier(context: Context, case_id: int) -> Dossier:
    with context.ledger.read() as books:
        return read_dossier(books, books.cases.get(case_id))


@reads(its_desk)
def before_changing(context: Context, case_id: int, *, still_open_at: int | None = None) -> Dossier:
    """For filling in a form, which is not offered to someone who could not submit it."""
    with context.ledger.read() as books:
        case = books.cases.get(case_id)
        if still_open_at is not None:
            check_open(books, context.policy, case, still_open_at)
        return read_dossier(books, case)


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


@reads(its_desk_or_main)
def trail(context: Context, case_id: int) -> Trail:
    with context.ledger.read() as books:
        handoffs, approvals = books.handoffs.of_case(case_id), books.approvals.of_case(case_id)
        return Trail(handoffs, approvals, books.outbox.of_case(case_id), books.audit.of_case(case_id))
