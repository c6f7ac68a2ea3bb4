"""What a show's past pitches (`Show.history`) teach about its host's taste."""

from greenroom_agents.history.preparing import prepare
from greenroom_agents.history.replay import Replayed, backtest
from greenroom_agents.history.selection import MAX_INVITED, MAX_OTHERS, worth_fitting

__all__ = ["MAX_INVITED", "MAX_OTHERS", "Replayed", "backtest", "prepare", "worth_fitting"]
