"""Cuts a mail into the sentences that are read one by one."""

import re

from greenroom_agents.answers.clauses import unwrapped
from greenroom_agents.answers.own_words import own_words

# That an address is given matters, and its spelling does not.
_ADDRESS = "name@email"
_END = re.compile(r"(?<=[.!?])(?<!\b[a-z]\.)(?<!\b[dm][rs]\.)(?<!\bmrs\.)(?<!\bprof\.)(?<!^\d\.) +")
_JOINT = re.compile(r"[,;:] | - |(?= (?:but|so|and) )")


def sentences_of(text: str) -> list[str]:
    lines = unwrapped(own_words(text, address=_ADDRESS)).split("\n")
    return [sentence for line in lines for part in _END.split(line) if (sentence := part.strip())]


def clauses_of(sentence: str) -> list[str]:
    return [clause for part in _JOINT.split(sentence) if (clause := part.strip())]


def phrases_of(sentence: str) -> list[str]:
    """The clauses that are worth reading alone, since one act can drown another in a sentence's vector."""
    phrases = [clause for clause in clauses_of(sentence) if " " in clause]
    return phrases if len(phrases) > 1 else []
