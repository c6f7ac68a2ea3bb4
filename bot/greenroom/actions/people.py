"""Correcting who is who, and which mail belongs to which case."""

from collections.abc import Sequence

from greenroom.actions.context import Context
from greenroom.actions.permission import decides, its_desk, its_desk_or_main, reads
from greenroom.base.errors import UserError
from greenroom.conversations import corrections, regrouping
from greenroom.conversations.corrections import PersonChange
from greenroom.domain.cases.case import Case
from greenroom.domain.cases.people import CasePeople
from greenroom.ledger.books import Books
from greenroom.review.verdicts import check_version


@reads(its_desk_or_main)
def of_case(context: Context, case_id: int) -> CasePeople:
    with context.ledger.read() as books:
        return books.people.of(books.cases.get(case_id))


@decides(its_desk)
def correct(
    context: Context,
    case_id: int,
    changes: Sequence[PersonChange] = (),
    *,
    guest_name: str | None = None,
    version: int | None = None,
) -> Case:
    """All of it, or none."""
    with context.ledger.write() as books:
        case = _correctable(books, case_id, version)
        if guest_name is not None:
            case = corrections.rename_guest(books, context.policy, case, guest_name, context.actor)
        for change in changes:
            case = corrections.change_person(books, context.policy, case, change, context.actor)
        return case


@decides(its_desk)
def accept(context: Context, case_id: int, who: int | str | None, *, version: int | None = None) -> Case:
    """Makes someone whom the card proposes the correspondent. `who` is their id or address, if there are several."""
    with context.ledger.write() as books:
        case = _correctable(books, case_id, version)
        proposed = books.people.of(case).proposed
        meant = [each for each in proposed if who in (None, each.id, each.address)]
        if not proposed:
            raise UserError(f"Nobody is waiting to be accepted on case {case.id}.")
        if len(meant) != 1:
            raise UserError(
                f"Say whom to accept on case {case.id}: {' or '.join(each.address for each in proposed)}."
            )
        change = PersonChange(meant[0].address, gets_replies=True)
        return corrections.change_person(books, context.policy, case, change, context.actor)


@decides(its_desk, opens_cases=True)
def split(context: Context, case_id: int, *, mail_id: int | None, guest: str | None) -> Case:
    """The new case."""
    with context.ledger.write() as books:
        case = _correctable(books, case_id)
        if mail_id is not None and not guest:
            return regrouping.split_mail(books, context.policy, case, mail_id, context.actor)
        if guest and mail_id is None:
            return regrouping.split_guest(books, context.policy, case, guest, context.actor)
        raise UserError("Name either one mail or one guest to split off.")


@decides(its_desk)
def merge(context: Context, case_id: int, into_id: int) -> Case:
    """The case that is left."""
    its_desk(context, into_id)
    with context.ledger.write() as books:
        case, into = _correctable(books, case_id), _correctable(books, into_id)
        return regrouping.merge_cases(books, context.policy, case, into, context.actor)


def _correctable(books: Books, case_id: int, version: int | None = None) -> Case:
    case = books.cases.get(case_id)
    check_version(case, version)
    corrections.check_correctable(case)
    return case
