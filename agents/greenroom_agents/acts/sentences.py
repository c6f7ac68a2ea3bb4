"""Cuts a mail into the sentences that are read one by one."""

import re

from greenroom_agents.answers.clauses import unwrapped
from greenroom_agents.answers.own_words import own_words

# That an address is given matters, and its spelling does not.
_ADDRESS = "name@email"
_END = re.compile(r"(?<=[.!?])(?<!\b[a-z]\.)(?<!\b[dm][rs]\.)(?<!\bmrs\.)(?<!\bprof\.)(?<!^\d\.) +")


def sentences_of(text: str) -> list[str]:
    lines = unwrapped(own_words(text, _ADDRESS)).split("\n")
    return [sentence for line in lines for part in _END.split(line) if (sentence := part.strip())]
