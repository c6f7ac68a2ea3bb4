"""The share of the service that learns from verdicts: suggestions, and “what if”."""

from functools import partial
from typing import TYPE_CHECKING

from greenroom.evaluation.tasks import EvaluationTask
from greenroom.evaluation.whatif import Replayer
from greenroom.learning.suggestions import Suggester
from greenroom.learning.tasks import LearningTask
from greenroom.learning.templates import redraw_when_changed
from greenroom.runtime.worker import Handler, tell_the_host
from greenroom.wiring.assembly import Assembly
from greenroom.wiring.parts import Parts
from greenroom_agents.matching.space import Spaces

if TYPE_CHECKING:
    from greenroom.slack.posting.publisher import Publisher
    from greenroom.slack.posting.trust_messages import TrustMessages


def wire_learning(parts: Parts, assembly: Assembly) -> None:
    spaces = Spaces(parts.embeddings)
    suggester, messages = Suggester(parts.ledger, parts.policy, spaces), _messages(parts)
    assembly.ticks.append(suggester.tick)
    assembly.add_lane({LearningTask.FIND_SUGGESTIONS: Handler(suggester.search)})
    if messages:
        assembly.add_lane({LearningTask.SUGGESTION: Handler(messages.draw_suggestion)})
        _show_templates(parts, assembly, messages.publisher)
        # It costs model calls, so it is not tried again unasked.
        assembly.add_lane({EvaluationTask.WHATIF: Handler(messages.answer_whatif, tell_the_host)})


def _show_templates(parts: Parts, assembly: Assembly, publisher: "Publisher") -> None:
    from greenroom.slack.posting.template_messages import TemplateMessages

    assembly.ticks.append(partial(redraw_when_changed, parts.ledger))
    draw = TemplateMessages(parts.ledger, publisher, parts.library).draw
    assembly.add_lane({LearningTask.TEMPLATES: Handler(draw)})


def _messages(parts: Parts) -> "TrustMessages | None":
    if parts.slack is None:
        return None
    from greenroom.slack.posting.publisher import Publisher
    from greenroom.slack.posting.trust_messages import TrustMessages

    replayer = Replayer(parts.ledger, parts.agents, parts.policy, parts.judges)
    return TrustMessages(parts.ledger, Publisher(parts.ledger, parts.slack), parts.library, replayer)
