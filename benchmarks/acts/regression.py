"""The arithmetic of fitting. Arrays are rounded coarsely, so that the weights compress well."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from greenroom_agents.acts import Act
from greenroom_agents.acts.chooser import ACTS, MEMBERS, SETS, SIZES, Chooser, Evidence
from greenroom_agents.acts.features import Piece
from greenroom_agents.acts.scorer import Basis, Scorer, likeness, stages_of
from greenroom_agents.embeddings import Vectors

DIMENSIONS = 160
RIDGE = 0.2


def fit_basis(pieces: Sequence[Piece]) -> Basis:
    vectors = np.stack([piece.vector for piece in pieces])
    axes = np.linalg.eigh(np.cov(vectors.T))[1][:, -DIMENSIONS:]
    counts = Counter(mark for piece in pieces for marks in piece.marks for mark in marks)
    marks = sorted(mark for mark, count in counts.items() if count > 1 + mark.startswith("~"))
    rarity = np.log1p(len(pieces) / np.array([counts[mark] for mark in marks])) ** 0.5
    return Basis(vectors.mean(axis=0), _rounded(axes, 128), np.array(marks), _rounded(rarity, 16))


class Ridge:
    """Computes the kernel once, for every fold."""

    def __init__(self, pieces: Sequence[Piece], labels: Sequence[set[Act]], basis: Basis) -> None:
        self._points, self._stages = _rounded(basis.points(pieces), 32), stages_of(pieces)
        self._wording = basis.wording(pieces)
        self._targets = np.array([[act in acts for act in ACTS] for acts in labels], dtype=np.float32)
        self._kernel = likeness(self._points, self._stages, self._points, self._stages)
        self._kernel += self._wording @ self._wording.T + RIDGE * np.eye(len(pieces), dtype=np.float32)

    def fit(self, used: NDArray[np.bool_]) -> Scorer:
        weights = np.zeros_like(self._targets)
        weights[used] = np.linalg.solve(self._kernel[np.ix_(used, used)], self._targets[used])
        by_wording = _rounded(self._wording.T @ weights, 64)
        return Scorer(self._points[used], self._stages[used], _rounded(weights[used], 4096), by_wording)


def fit_chooser(mails: Sequence[Evidence], labels: Sequence[frozenset[Act]]) -> Chooser:
    """Softmax regression over the sets of acts, by gradient descent with momentum."""
    all_ = Evidence(np.stack([each.own for each in mails]), np.stack([each.context for each in mails]))
    truth = np.array([[acts == each for each in SETS] for acts in labels], dtype=np.float32)
    shapes = (all_.own.shape[2:], (all_.context.shape[1], len(ACTS)), SIZES.shape[1:])
    weights, speeds = ([np.zeros(shape, dtype=np.float32) for shape in shapes] for _ in range(2))
    for _ in range(300):
        # A mail whose acts are no allowed set has no truth, and so no say.
        error = (Chooser(*weights).chances(all_) * truth.sum(axis=1, keepdims=True) - truth) / len(truth)
        per_act = error @ MEMBERS
        slopes = (
            np.einsum("maf,ma->f", all_.own, per_act),
            all_.context.T @ per_act + 5e-4 * weights[1],
            error.sum(axis=0) @ SIZES,
        )
        for weight, speed, slope in zip(weights, speeds, slopes, strict=True):
            speed[:] = 0.92 * speed + slope
            weight -= speed
    return Chooser(*weights)


def _rounded(values: NDArray[np.floating], steps: int) -> Vectors:
    # Adding zero turns minus zero into zero.
    return (np.round(values * steps) / steps + 0.0).astype(np.float16).astype(np.float32)
