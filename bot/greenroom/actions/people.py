"""Correcting who is who, and which mail belongs to which case."""

from collections.abc import Sequence

from greenroom.actions.permission import check_may
from greenroom.base.errors import UserError
from greenroom.conversations import corrections, regrouping
from greenroom.conversations.corrections import PersonChange
from greenroom.domain.cases.approval import Actor
from greenroom.domain.cases.case import Case
from greenroom.domain.cases.people import Cast
from greenroom.domain.policy import Policy
from greenroom.ledger.books import Books, Ledger
from greenroom.review.verdicts import check_version


def of_case(ledger: Ledger, policy: Policy, actor: Actor, case_id: int) -> Cast:
    with ledger.read() as books:
        case = books.cases.get(case_id)
        check_may(policy, actor, case, only_reading=True)
        return books.people.of(case)


def correct(
    ledger: Ledger,
    policy: Policy,
    actor: Actor,
    case_id: int,
    changes: Sequence[PersonChange] = (),
    *,
    guest_name: str | None = None,
    version: int | None = None,
) -> Case:
    """All of it, or none."""
    with ledger.write() as books:
        case = _correctable(books, policy, actor, case_id, version)
        if guest_name is not None:
            case = corrections.rename_guest(books, policy, case, guest_name, actor)
        for change in changes:
            case = corrections.change_person(books, policy, case, change, actor)
        return case


def accept(
    ledger: Ledger,
    policy: Policy,
    actor: Actor,
    case_id: int,
    who: int | str | None,
    *,
    version: int | None = None,
) -> Case:
    """Makes someone whom the card proposes the correspondent. `who` is their id or address, if there are several."""
    with ledger.write() as books:
        case = _correctable(books, policy, actor, case_id, version)
        proposed = books.people.of(case).proposed
        meant = [each for each in proposed if who in (None, each.id, each.address)]
        if not proposed:
            raise UserError(f"Nobody is waiting to be accepted on case {case.id}.")
        if len(meant) != 1:
            raise UserError(
                f"Say whom to accept on case {case.id}: {' or '.join(each.address for each in proposed)}."
            )
        return corrections.change_person(
            books, policy, case, PersonChange(meant[0].address, gets_replies=True), actor
        )


def split(
    ledger: Ledger, policy: Policy, actor: Actor, case_id: int, *, mail_id: int | None, guest: str | None
) -> Case:
    """The new case."""
    with ledger.write() as books:
        case = _correctable(books, policy, actor, case_id)
        if mail_id is not None and not guest:
            return regrouping.split_mail(books, policy, case, mail_id, actor)
        if guest and mail_id is None:
            return regrouping.split_guest(books, policy, case, guest, actor)
        raise UserError("Name either one mail or one guest to split off.")


def merge(ledger: Ledger, policy: Policy, actor: Actor, case_id: int, into_id: int) -> Case:
    """The case that is left."""
    with ledger.write() as books:
        case, into = (_correctable(books, policy, actor, each) for each in (case_id, into_id))
        return regrouping.merge_cases(books, policy, case, into, actor)


def _correctable(
    books: Books, policy: Policy, actor: Actor, case_id: int, version: int | None = None
) -> Case:
    case = books.cases.get(case_id)
    check_may(policy, actor, case)
    check_version(case, version)
    corrections.check_correctable(case)
    return case
