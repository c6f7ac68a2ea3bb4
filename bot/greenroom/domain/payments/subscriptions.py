"""Ending a subscription together with the answer to a refund request."""

import re
from collections.abc import Sequence

from greenroom.domain.payments.accounts import Charge, Customer
from greenroom_agents.contracts import Frozen

_CLAUSE_END = re.compile(r"[.!?;\n]|\bbut\b")
_IT = r"(?:subscri\w+|sub|member\w*|plan|account|\w*-?renew\w*|billing|charg\w+|payments?|abo\w*|su[sb]s?cri\w+)"
_ENDS = re.compile(
    rf"\b(?:cancel\w*|unsubscrib\w+|\w*kündig\w+|résili\w+|opzeg\w+|disdi\w+"
    rf"|(?:end|stop|terminate|close|discontinue|turn off|annul\w+)(?: \w+){{0,2}}? {_IT})\b"
)
_KEEPS = re.compile(rf"\b(?:keep|continue|stay|remain)(?: (?:my|our|the|a|as a)(?: \w+)?)? {_IT}\b(?! me)")
# These are read in the words before the verb: it is ruled out, is only a threat, or is someone else's doing.
_RULED_OUT = re.compile(
    r"\b(?:don'?t|do not|won'?t|never|without|no need|rather not|(?:am|'m|are|'re) not|not to|nicht|pas)\b"
    r"(?: (?:want|wish|need|intend|plan|asking|looking|trying|going|you|to|have|de))* $"
)
_NOT_THEIR_WISH = re.compile(r"\b(?:or|otherwise|else) (?:i|we)\b.*$|\b(?:was|were|got|been|you) $")
_SOMETHING_ELSE = re.compile(rf"^ (?:my|our|the|this|that|an?) (?!(?:[\w-]+ ){{0,3}}?{_IT}\b)")


class Cancellation(Frozen):
    subscription_id: str
    at_once: bool
    """Otherwise it runs to the end of the period that is paid for."""

    @property
    def spelled(self) -> str:
        when = "now" if self.at_once else "at the end of its period"
        return f"the subscription {self.subscription_id} {when}"


def cancellation_for(customer: Customer, refunded: Charge | None) -> Cancellation | None:
    """Never takes away time that stays paid for. With several subscriptions, nobody can say which is meant."""
    renewing = [each for each in customer.subscriptions if not each.ending]
    if len(renewing) != 1:
        return None
    subscription = renewing[0]
    at_once = subscription.is_in_arrears
    if refunded and not at_once:
        since = subscription.period_start or refunded.at
        at_once = refunded.at >= since and not any(
            each.refundable and each.at >= since for each in customer.charges if each != refunded
        )
    return Cancellation(subscription_id=subscription.id, at_once=at_once)


def asks_to_cancel(texts: Sequence[str]) -> bool:
    """By their last word on it. This only picks which answer the card shows first: the host can switch it."""
    for text in reversed(texts):
        clauses = _CLAUSE_END.split(text[:8000].lower().replace("’", "'"))
        wishes = [wish for each in clauses if (wish := _wish_in(each)) is not None]
        if wishes:
            return all(wishes)
    return False


def _wish_in(clause: str) -> bool | None:
    if keeping := _KEEPS.search(clause):
        return bool(_RULED_OUT.search(clause[: keeping.start()]))
    for found in _ENDS.finditer(clause):
        before, after = clause[: found.start()][-100:], clause[found.end() :]
        if not _SOMETHING_ELSE.search(after):
            if _RULED_OUT.search(before):
                return False
            if not _NOT_THEIR_WISH.search(before):
                return True
    return None
