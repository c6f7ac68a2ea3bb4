"""Kernel ridge regression from likeness to outcome, which measures itself by leaving each pitch out."""

import math

import numpy as np
from numpy.typing import NDArray

from greenroom_agents.embeddings.stored import Vectors

FEWEST = 4
"""It takes this many invitations, and as many other pitches, to fit anything."""
_RIDGE = 6.0
_INTERCEPT = 0.1
_HIGHEST_CEILING, _MARGIN = 0.3, 0.1
_ALLOWS_A_FAVOUR, _ENOUGH = 15, 18
_PER_GUEST = 0.03


class Regression:
    """Gives a pitch its standing: 0 is the usual pitch that was turned down, and 1 the usual invited one."""

    def __init__(self, likeness: Vectors, invited: NDArray[np.bool_], weights: Vectors) -> None:
        # Invitations are few, so together they count as much as all the rest.
        balanced = np.where(invited, weights[~invited].sum() / weights[invited].sum(), 1) * weights
        targets = np.where(invited, 1, -1).astype(np.float32)
        system = likeness + np.float32(_INTERCEPT)
        system[np.diag_indices_from(system)] += _RIDGE / balanced
        inverse = np.linalg.inv(system)
        self._shares = inverse @ targets
        left_out = targets - self._shares / np.diag(inverse)
        self._zero = float(np.median(left_out[~invited]))
        gap = float(np.median(left_out[invited])) - self._zero
        self._one = max(gap, 1e-6)
        self.left_out: Vectors = (left_out - self._zero) / self._one
        """The standing of each past pitch, had it not been among them."""
        self._guests = np.sort(self.left_out[invited])
        self._most_others = max(float(np.quantile(self.left_out[~invited], 0.75)), _MARGIN)
        spread = math.sqrt((left_out[invited].var() + left_out[~invited].var()) / 2)
        error = math.sqrt(1 / invited.sum() + 1 / (~invited).sum())
        self.separation = min(max(gap / max(spread, 1e-6) - error, 0), 3)
        """How many standard deviations part the two groups, less one standard error. 0 if nothing was learnt."""

    def standing(self, likeness: Vectors) -> float:
        return min(max((float((likeness + _INTERCEPT) @ self._shares) - self._zero) / self._one, -1), 2)

    @property
    def ceiling(self) -> float:
        """The standing below which a pitch is plainly not to the host's taste.

        It lies among those that were turned down, under that of a pitch unlike any other, and under all past
        guests but the odd favour. With few guests there is less to go by, and it is lower still.
        """
        guests = self._guests
        lowest = float(guests[0 if len(guests) < _ALLOWS_A_FAVOUR else max(1, len(guests) // 50)])
        unknown = self.standing(np.zeros(len(self._shares), dtype=np.float32))
        return min(_HIGHEST_CEILING, self._most_others, unknown, lowest - _MARGIN) - _PER_GUEST * max(
            0, _ENOUGH - len(guests)
        )
