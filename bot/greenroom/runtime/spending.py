"""What the model has cost today, with the calls that belong to no case."""

from collections.abc import Sequence
from datetime import datetime, time

from greenroom.domain.policy import Policy
from greenroom.domain.times.periods import DAY
from greenroom.ledger.books import Books
from greenroom.ledger.records.activity import MODEL_USED
from greenroom.ledger.running.trail import total_cost
from greenroom_agents.contracts import Usage
from greenroom_agents.costs import counted_usd


def budget_left(books: Books, policy: Policy) -> float:
    """Infinite without a cap."""
    if policy.daily_budget_usd is None:
        return float("inf")
    midnight = datetime.combine(policy.hours.day(books.now), time(), policy.hours.zone)
    today = midnight, midnight + DAY
    spent, unpriced_steps = books.activity.cost(today)
    unpriced = books.activity.unpriced_calls(today) if unpriced_steps else []
    return policy.daily_budget_usd - spent - counted_usd(unpriced)


def note_spending(books: Books, purpose: str, usage: Sequence[Usage]) -> None:
    if (cost := total_cost(usage)) is None:
        calls = [each.model_dump(mode="json") for each in usage]
        books.audit.record(None, MODEL_USED, purpose=purpose, cost_usd=None, usage=calls)
    elif cost:
        books.audit.record(None, MODEL_USED, purpose=purpose, cost_usd=cost)
