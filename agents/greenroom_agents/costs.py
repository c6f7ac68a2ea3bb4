"""What calls count for against a budget. A model whose price is unknown must not run without a cap."""

from collections.abc import Iterable

from greenroom_agents.contracts import Usage

UNPRICED_TOKENS_PER_USD = 500_000


def counted_usd(calls: Iterable[Usage]) -> float:
    return sum(
        (call.input_tokens + call.output_tokens) / UNPRICED_TOKENS_PER_USD
        if call.cost_usd is None
        else call.cost_usd
        for call in calls
    )
