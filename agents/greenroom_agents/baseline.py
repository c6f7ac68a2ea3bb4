"""The whole job in one prompt. It decides nothing: `greenroom eval` measures the agents against it."""

from typing import Literal

from greenroom_agents.contracts import PitchInput, Show, Unit
from greenroom_agents.matching.episodes import recent_guests
from greenroom_agents.ports import Meter
from greenroom_agents.remote.answers import KindName, ModelAnswer
from greenroom_agents.remote.prompting import compose, episodes_text, mail_text, preferences_text, show_text
from greenroom_agents.remote.server import ModelServer


class BaselineAnswer(ModelAnswer):
    max_tokens = 400

    reasoning: str
    kind: KindName
    recommendation: Literal["book", "decline", "human-review"]
    confidence: Unit


def judge_in_one_prompt(server: ModelServer, mail: PitchInput, show: Show, meter: Meter) -> BaselineAnswer:
    trusted = {"The show": show_text(show), "The host's preferences": preferences_text(show)}
    material = (
        f"{episodes_text('Recent episodes', recent_guests(show))}\n\nThe mail:\n{mail_text(mail, 6000)}"
    )
    return server.ask(*compose("baseline", trusted, material), BaselineAnswer, meter)
