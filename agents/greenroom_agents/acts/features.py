"""What the model sees of a sentence besides its embedding."""

import re
from itertools import pairwise

from greenroom_agents.acts.contract import FollowUp
from greenroom_agents.answers.local import LocalAnswerReader
from greenroom_agents.answers.mentions import find_mentions


def marks_of(sentence: str, mail: FollowUp) -> set[str]:
    """Its words and word pairs, the stage, and what the time reader makes of it."""
    tokens = ["^", *re.findall(r"\w+|[^\w\s]", find_mentions(sentence)[0].replace("'", "")), "$"]
    answer = LocalAnswerReader().read(mail.model_copy(update={"text": sentence}), lambda usage: None)
    return {*tokens, *map(" ".join, pairwise(tokens)), f"stage={mail.stage}", f"rule={answer.intent}"}
