"""How much Greenroom may do alone, and how far it can be trusted."""

from greenroom.actions.context import Context
from greenroom.actions.permission import decides, main_approvers, reads
from greenroom.autonomy import modes
from greenroom.autonomy.report import TrustReport
from greenroom.autonomy.trust import read_trust
from greenroom.base.errors import UserError
from greenroom.domain.mode import Mode


@reads(main_approvers)
def mode_and_pause(context: Context) -> tuple[Mode, bool]:
    with context.ledger.read() as books:
        return books.controls.mode, books.controls.paused


@reads(main_approvers)
def report(context: Context) -> TrustReport:
    with context.ledger.read() as books:
        return read_trust(books, context.policy)


@reads(main_approvers)
def case_against_auto(context: Context) -> tuple[list[str], str | None]:
    with context.ledger.read() as books:
        return modes.case_against_auto(books, context.policy)


@decides(main_approvers)
def switch_mode(context: Context, mode: Mode, *, confirmed: bool = False) -> modes.ModeSwitch:
    if mode is Mode.AUTO and not confirmed and (warning := case_against_auto(context)[1]):
        raise UserError(f"{warning} To switch all the same, add --yes.")
    with context.ledger.write() as books:
        return modes.switch_mode(books, context.policy, mode, context.actor)


@decides(main_approvers)
def set_paused(context: Context, paused: bool) -> str:
    with context.ledger.write() as books:
        return modes.set_paused(books, paused, context.actor)
