"""The first step: kernel ridge regression gives a piece of text a score, from about 0 to 1, for each act."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from greenroom_agents.acts.features import INTENTS, STAGES, Piece
from greenroom_agents.embeddings.stored import Vectors, unit

# How much words, runs of letters, and the stage and intent count beside the embedding. Chosen by cross-validation.
_MARK_SHARES = (0.4, 0.3)
_CONTEXT_SHARE = 0.1


@dataclass(frozen=True)
class Basis:
    """Turns pieces into numbers. It knows nothing of labels."""

    mean: Vectors
    axes: Vectors
    marks: NDArray[np.str_]
    rarity: Vectors

    @cached_property
    def columns(self) -> dict[str, int]:
        return {mark: at for at, mark in enumerate(self.marks.tolist())}

    def points(self, pieces: Sequence[Piece]) -> Vectors:
        return unit((np.stack([piece.vector for piece in pieces]) - self.mean) @ self.axes)

    def wording(self, pieces: Sequence[Piece]) -> Vectors:
        width = len(self.marks)
        rows = np.zeros((len(pieces), width + len(STAGES) + len(INTENTS)), dtype=np.float32)
        for row, piece in zip(rows, pieces, strict=True):
            for marks, share in zip(piece.marks, _MARK_SHARES, strict=True):
                known = sorted(self.columns[mark] for mark in marks if mark in self.columns)
                # Unknown marks count towards the length, or a few known ones would speak for the whole text.
                weights = self.rarity[known]
                length = np.sqrt(weights @ weights + (len(marks) - len(known)) * self.rarity.max() ** 2)
                row[known] = weights * share**0.5 / length
            row[[width + piece.stage, width + len(STAGES) + piece.intent]] = _CONTEXT_SHARE**0.5
        return rows


@dataclass(frozen=True)
class Scorer:
    examples: Vectors
    """The points of the pieces that it was fitted on."""
    stages: Vectors
    by_example: Vectors
    by_wording: Vectors

    def scores(self, pieces: Sequence[Piece], basis: Basis) -> Vectors:
        near = likeness(basis.points(pieces), stages_of(pieces), self.examples, self.stages)
        return near @ self.by_example + basis.wording(pieces) @ self.by_wording


def stages_of(pieces: Sequence[Piece]) -> Vectors:
    return np.array([piece.stage for piece in pieces], dtype=np.float32)


def likeness(points: Vectors, stages: Vectors, examples: Vectors, their_stages: Vectors) -> Vectors:
    """An example from the same stage counts for more: "see you Wednesday" takes a time only after an offer."""
    near: Vectors = np.exp(1.5 * (points @ examples.T - 1))
    near[stages[:, None] != their_stages] *= 0.7
    return near
