"""What the model has cost today, with the calls that belong to no case."""

from collections.abc import Sequence
from datetime import datetime, time

from greenroom.domain.periods import DAY
from greenroom.domain.policy import Policy
from greenroom.ledger.books import Books
from greenroom.ledger.history import MODEL_USED
from greenroom.ledger.trail import total_cost
from greenroom_agents.contracts import Usage


def budget_left(books: Books, policy: Policy) -> float:
    """Infinite without a cap."""
    if policy.daily_budget_usd is None:
        return float("inf")
    midnight = datetime.combine(policy.hours.day(books.now), time(), policy.hours.zone)
    spent, _ = books.history.cost((midnight, midnight + DAY))
    return policy.daily_budget_usd - spent


def note_spending(books: Books, purpose: str, usage: Sequence[Usage]) -> None:
    if (cost := total_cost(usage)) != 0:
        books.audit.record(None, MODEL_USED, purpose=purpose, cost_usd=cost)
