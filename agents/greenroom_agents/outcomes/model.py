"""Scores each sentence, and lets the most telling ones speak for the message.

One "I'll pass" outweighs any amount of warmth around it. benchmarks/outcomes/fit.py writes the weights.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from greenroom_agents.embeddings.stored import StoredEmbeddings
from greenroom_agents.outcomes.contract import Meaning
from greenroom_agents.outcomes.evidence import sentences_read, terms_of

FILE = Path(__file__).with_name("weights.npz")
MEANINGS = (Meaning.INVITED, Meaning.DECLINED, Meaning.NOT_NOW, Meaning.UNCLEAR)
Numbers = NDArray[np.floating]
Places = NDArray[np.intp]

_EMBEDDINGS_WEIGH = 0.4


@dataclass(frozen=True)
class Messages:
    """Some messages, none of them empty, as rows of their sentences."""

    terms: Places
    """The known terms of every sentence in turn."""
    term_counts: Places
    scales: Numbers
    vectors: Numbers | None
    sentence_counts: Places

    @classmethod
    def of(
        cls, messages: Sequence[str], vocabulary: Mapping[str, int], embeddings: StoredEmbeddings | None
    ) -> "Messages":
        by_message = [sentences_read(message) for message in messages]
        sentences = [sentence for each in by_message for sentence in each]
        terms = [terms_of(sentence) for sentence in sentences]
        known = [sorted(vocabulary[term] for term in each if term in vocabulary) for each in terms]
        return cls(
            terms=np.concatenate(known),
            term_counts=np.array(list(map(len, known))),
            scales=np.array([(25 * len(each)) ** -0.25 for each in terms])[:, None],
            vectors=_EMBEDDINGS_WEIGH * embeddings.embed(sentences) if embeddings else None,
            sentence_counts=np.array(list(map(len, by_message))),
        )


@dataclass(frozen=True)
class Weights:
    """A column for each of `MEANINGS`."""

    of_terms: Numbers
    of_vectors: Numbers
    """Has no rows in the model that reads wording alone."""

    def odds_by_sentence(self, messages: Messages) -> Numbers:
        scores = summed(self.of_terms[messages.terms], messages.term_counts) * messages.scales
        if messages.vectors is not None:
            scores = scores + messages.vectors @ self.of_vectors
        return np.asarray(np.exp(scores))

    def chances(self, messages: Messages) -> Numbers:
        odds = summed(self.odds_by_sentence(messages), messages.sentence_counts)
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))


@dataclass(frozen=True)
class Model:
    vocabulary: Mapping[str, int]
    embedding_model: str
    with_embeddings: Weights
    wording_alone: Weights
    """For a show that has chosen another embedding model."""

    def chances(self, messages: Sequence[str], embeddings: StoredEmbeddings | None) -> Numbers:
        """A row for each message."""
        if embeddings and embeddings.model == self.embedding_model:
            return self.with_embeddings.chances(Messages.of(messages, self.vocabulary, embeddings))
        return self.wording_alone.chances(Messages.of(messages, self.vocabulary, None))

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            vocabulary=np.array(list(self.vocabulary)),
            embedding_model=np.array(self.embedding_model),
            of_terms=self.with_embeddings.of_terms.astype(np.float16),
            of_vectors=self.with_embeddings.of_vectors.astype(np.float16),
            of_terms_alone=self.wording_alone.of_terms.astype(np.float16),
        )


def summed(rows: Numbers, counts: Places) -> Numbers:
    """The sum of each run of rows. No run is empty, since every sentence has the term “^”."""
    return np.add.reduceat(rows, np.cumsum(counts) - counts)


@cache
def shipped() -> Model:
    with np.load(FILE) as stored:
        of_terms, of_vectors, alone = (
            stored[name].astype(np.float32) for name in ("of_terms", "of_vectors", "of_terms_alone")
        )
        vocabulary = {str(term): at for at, term in enumerate(stored["vocabulary"])}
        name = str(stored["embedding_model"])
    return Model(vocabulary, name, Weights(of_terms, of_vectors), Weights(alone, of_vectors[:0]))
