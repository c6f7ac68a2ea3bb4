"""The fitted model as a whole. `python -m benchmarks.acts.fit` writes its weights."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from string import punctuation
from typing import Any

import numpy as np

from greenroom_agents.acts.chooser import Chooser, Evidence, evidence_of
from greenroom_agents.acts.contract import FollowUp
from greenroom_agents.acts.features import pieces_of, tokens_of
from greenroom_agents.acts.scorer import Basis, Scorer
from greenroom_agents.acts.sentences import phrases_of
from greenroom_agents.embeddings import StoredEmbeddings, Vectors
from greenroom_agents.ports import Meter

WEIGHTS = Path(__file__).with_name("weights.npz")
PROBE = "Thank you, Tuesday suits me."


@dataclass(frozen=True)
class Model:
    basis: Basis
    of_parts: Scorer
    of_mails: Scorer
    chooser: Chooser
    probe: Vectors
    """The vector of `PROBE`, by which a copy of the embedding model is known."""

    def evidence(
        self, sentences: Sequence[str], mail: FollowUp, embeddings: StoredEmbeddings, meter: Meter
    ) -> Evidence:
        phrases = [phrase for sentence in sentences for phrase in phrases_of(sentence)]
        *parts, whole = pieces_of([*sentences, *phrases, " ".join(sentences)], mail, embeddings, meter)
        scores, count = self.of_parts.scores(parts, self.basis), len(sentences)
        return evidence_of(
            scores[:count], scores[count:], self.of_mails.scores([whole], self.basis)[0], whole
        )

    def scores(
        self, texts: Sequence[str], mail: FollowUp, embeddings: StoredEmbeddings, meter: Meter
    ) -> Vectors:
        return self.of_parts.scores(pieces_of(texts, mail, embeddings, meter), self.basis)

    def knows_the_words(self, text: str) -> bool:
        """A few foreign words are too short for the language check, and the model has no basis for them."""
        known = [token in self.basis.columns for token in tokens_of(text) if token not in punctuation]
        return any(known) and 2 * sum(known) >= len(known)


@cache
def shipped() -> Model:
    with np.load(WEIGHTS) as file:

        def part(name: str, kind: Any) -> Any:
            arrays = (file[f"{name}.{field.name}"] for field in fields(kind))
            return kind(*(each.astype(np.float32) if each.dtype.kind == "f" else each for each in arrays))

        scorers = part("of_parts", Scorer), part("of_mails", Scorer)
        return Model(part("basis", Basis), *scorers, part("chooser", Chooser), file["probe"])
