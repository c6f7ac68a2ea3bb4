"""The share of the service that learns from verdicts: suggestions, and “what if”."""

from typing import TYPE_CHECKING

from greenroom.evaluation.tasks import EvaluationTask
from greenroom.evaluation.whatif import Replayer
from greenroom.learning.suggestions import Suggester
from greenroom.learning.tasks import LearningTask
from greenroom.runtime.worker import Handler, tell_the_host
from greenroom.wiring.assembly import Assembly
from greenroom.wiring.parts import Parts
from greenroom_agents.matching.space import Spaces

if TYPE_CHECKING:
    from greenroom.slack.posting.trust_messages import TrustMessages


def wire_learning(parts: Parts, assembly: Assembly) -> None:
    spaces = Spaces(parts.embeddings)
    suggester, messages = Suggester(parts.ledger, parts.policy, spaces), _messages(parts)
    assembly.ticks.append(suggester.tick)
    assembly.add_lane({LearningTask.FIND_SUGGESTIONS: Handler(suggester.search)})
    if messages:
        assembly.add_lane({LearningTask.SUGGESTION: Handler(messages.draw_suggestion)})
        # It costs model calls, so it is not tried again unasked.
        assembly.add_lane({EvaluationTask.WHATIF: Handler(messages.answer_whatif, tell_the_host)})


def _messages(parts: Parts) -> "TrustMessages | None":
    if parts.slack is None:
        return None
    from greenroom.slack.posting.publisher import Publisher
    from greenroom.slack.posting.trust_messages import TrustMessages

    replayer = Replayer(parts.ledger, parts.agents, parts.policy, parts.judges)
    return TrustMessages(parts.ledger, Publisher(parts.ledger, parts.slack), parts.library, replayer)
