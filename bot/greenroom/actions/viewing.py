"""Showing a case at the terminal."""

from greenroom.actions.permission import check_may
from greenroom.cases.dossier import Dossier, read_dossier
from greenroom.cases.viewings import note_shown
from greenroom.domain.cases.approval import Actor
from greenroom.domain.cases.lifecycle import DECIDABLE
from greenroom.domain.policy import Policy
from greenroom.ledger.books import Ledger


def view(ledger: Ledger, policy: Policy, actor: Actor, case_id: int) -> Dossier:
    """Their next verdict on an open case is held to what this returns."""
    with ledger.read() as books:
        dossier = read_dossier(books, books.cases.get(case_id))
    check_may(policy, actor, dossier.case, only_reading=True)
    if dossier.case.state in DECIDABLE:
        with ledger.write() as books:
            dossier = read_dossier(books, books.cases.get(case_id))
            if dossier.case.state in DECIDABLE:
                note_shown(books, dossier, actor, policy.hours)
    return dossier
