"""Two lines on top of the weekly digest. The model sees only figures, and may state none."""

import re

from greenroom_agents.errors import BadAnswer
from greenroom_agents.ports import Meter
from greenroom_agents.remote.answers import ModelAnswer
from greenroom_agents.remote.prompting import compose
from greenroom_agents.remote.server import ModelServer

_LONGEST_LINE = 240
_A_NUMBER_OR_LINK = re.compile(r"\d|%|://|\bper ?cent\b")


class SummaryAnswer(ModelAnswer):
    what_changed: str
    what_to_do: str


def summarise(server: ModelServer, figures: str, meter: Meter) -> str:
    answer = server.ask(*compose("summary", {}, figures), SummaryAnswer, meter)
    lines = [" ".join(line.split()) for line in (answer.what_changed, answer.what_to_do)]
    if not all(0 < len(line) <= _LONGEST_LINE and not _A_NUMBER_OR_LINK.search(line) for line in lines):
        raise BadAnswer(f"The summary of {server.model} is not two short lines without numbers.")
    return "\n".join(lines)
