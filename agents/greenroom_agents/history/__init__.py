"""What a show's past pitches (`Show.history`) teach about its host's taste.

`space` in these calls is `Spaces(embeddings).open(meter)`. One lasting `Spaces` keeps the fit between them.
"""

from greenroom_agents.history.overlooked import overlooked
from greenroom_agents.history.preparing import prepare
from greenroom_agents.history.proposals import ProposedLine, propose_lines
from greenroom_agents.history.replay import Replayed, backtest
from greenroom_agents.history.selection import MAX_INVITED, MAX_OTHERS, worth_fitting

__all__ = [
    "MAX_INVITED",
    "MAX_OTHERS",
    "ProposedLine",
    "Replayed",
    "backtest",
    "overlooked",
    "prepare",
    "propose_lines",
    "worth_fitting",
]
