"""The fitted model. `python -m benchmarks.acts.fit` writes its weights."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from greenroom_agents.acts.contract import Act
from greenroom_agents.embeddings import Vectors

WEIGHTS = Path(__file__).with_name("weights.npz")
ACTS = tuple(Act)
PROBE = "Thank you, Tuesday suits me."


@dataclass(frozen=True)
class Model:
    marks: dict[str, int]
    weights: Vectors
    probe: Vectors

    def chances(self, vectors: Vectors, marks: Sequence[Set[str]]) -> Vectors:
        rows = np.zeros((len(marks), len(self.marks)), dtype=np.float32)
        for row, own in zip(rows, marks, strict=True):
            row[[self.marks[mark] for mark in own if mark in self.marks]] = 1
        return np.asarray(1 / (1 + np.exp(-np.hstack([vectors, rows]) @ self.weights)), dtype=np.float32)


@cache
def shipped() -> Model:
    with np.load(WEIGHTS) as file:
        return Model({str(mark): at for at, mark in enumerate(file["marks"])}, file["weights"], file["probe"])
