"""Blocking and trusting senders, and taking that back."""

from greenroom.base.errors import UserError
from greenroom.domain.cases.approval import Actor
from greenroom.domain.cases.contacts import Standing, check_blockable, read_pattern
from greenroom.domain.policy import Policy
from greenroom.ledger.books import Books


def set_standing(books: Books, policy: Policy, typed: str, standing: Standing, actor: Actor) -> str:
    pattern = read_pattern(typed)
    if standing is Standing.BLOCKED:
        check_blockable(pattern, policy.own_addresses)
    books.contacts.set_rule(pattern, standing)
    books.audit.record(None, f"sender-{standing}", actor.name)
    if standing is Standing.TRUSTED:
        return (
            f"{pattern} is trusted: their pitches always come to you, and are never declined automatically."
        )
    exception = "" if "@" in pattern else " People there whom you have written to still get through."
    return f"{pattern} is blocked: new mail is listed as ignored and gets no reply.{exception}"


def remove_standing(books: Books, typed: str, standing: Standing, actor: Actor) -> str:
    pattern = read_pattern(typed)
    if books.contacts.rules().get(pattern) is not standing:
        raise UserError(f"{pattern} is not on the {standing} list.")
    books.contacts.set_rule(pattern, None)
    books.audit.record(None, f"sender-no-longer-{standing}", actor.name)
    return f"{pattern} is no longer {standing}."
