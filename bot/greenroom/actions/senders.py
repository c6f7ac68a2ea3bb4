"""Blocking and trusting senders."""

from greenroom.actions.context import Context
from greenroom.actions.permission import decides, main_approvers, reads
from greenroom.base.errors import UserError
from greenroom.domain.cases.contacts import Standing, check_blockable, read_pattern


@reads(main_approvers)
def with_standing(context: Context, standing: Standing) -> list[str]:
    with context.ledger.read() as books:
        return [pattern for pattern, rule in books.contacts.rules().items() if rule is standing]


@decides(main_approvers)
def set_standing(context: Context, typed: str, standing: Standing) -> str:
    pattern = read_pattern(typed)
    if standing is Standing.BLOCKED:
        check_blockable(pattern, context.policy.own_addresses)
    with context.ledger.write() as books:
        books.contacts.set_rule(pattern, standing)
        books.audit.record(None, f"sender-{standing}", context.actor.name)
    if standing is Standing.TRUSTED:
        return (
            f"{pattern} is trusted: their pitches always come to you, and are never declined automatically."
        )
    exception = "" if "@" in pattern else " People there whom you have written to still get through."
    return f"{pattern} is blocked: new mail is listed as ignored and gets no reply.{exception}"


@decides(main_approvers)
def remove_standing(context: Context, typed: str, standing: Standing) -> str:
    pattern = read_pattern(typed)
    with context.ledger.write() as books:
        if books.contacts.rules().get(pattern) is not standing:
            raise UserError(f"{pattern} is not on the {standing} list.")
        books.contacts.set_rule(pattern, None)
        books.audit.record(None, f"sender-no-longer-{standing}", context.actor.name)
    return f"{pattern} is no longer {standing}."
