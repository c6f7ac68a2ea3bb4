"""What the model sees of a piece of text: a clause, a sentence or a whole mail."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import get_args

import numpy as np

from greenroom_agents.acts.contract import FollowUp, Stage
from greenroom_agents.answers import Intent
from greenroom_agents.answers.local import LocalAnswerReader
from greenroom_agents.answers.mentions import find_mentions
from greenroom_agents.embeddings import StoredEmbeddings, Vectors
from greenroom_agents.ports import Meter

STAGES = get_args(Stage)
INTENTS = get_args(Intent)


@dataclass(frozen=True)
class Piece:
    vector: Vectors
    marks: tuple[set[str], set[str]]
    """Its words and word pairs, and its runs of four letters, which survive typos."""
    stage: int
    intent: int
    """What the time reader makes of this piece alone."""


def pieces_of(
    texts: Sequence[str], mail: FollowUp, embeddings: StoredEmbeddings, meter: Meter
) -> list[Piece]:
    # Framed as speech, a text's vector says a little more of its purpose and less of its subject.
    framed = [f'she replied to the invitation: "{text}"' for text in texts]
    vectors = np.hstack(np.split(embeddings.embed([*texts, *framed], meter), 2))
    answers = [LocalAnswerReader().read(mail.model_copy(update={"text": text}), meter) for text in texts]
    return [
        Piece(vector, _marks(text), STAGES.index(mail.stage), INTENTS.index(answer.intent))
        for text, vector, answer in zip(texts, vectors, answers, strict=True)
    ]


def tokens_of(text: str) -> list[str]:
    """Every mention of a time is the same token."""
    return re.findall(r"\w+|[^\w\s]", find_mentions(text)[0].replace("'", ""))


def _marks(text: str) -> tuple[set[str], set[str]]:
    tokens, padded = tokens_of(text), f" {text} "
    pairs = map(" ".join, pairwise(["^", *tokens, "$"]))
    return {*tokens, *pairs}, {f"~{padded[at : at + 4]}" for at in range(len(text) - 1)}
