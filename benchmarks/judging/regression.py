"""The two regressions that the weights come from."""

from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from greenroom_agents.reference import Features, Logistic, Wording

Label = TypeVar("Label", bound=str)


def fit_wording(
    mails: Sequence[tuple[set[str], str]], labels: Sequence[Label], usual: float | None = None
) -> tuple[Wording, list[dict[Label, float]]]:
    """Ridge regression from phrases to labels, and what it says of each mail when fitted without that mail.

    `usual` is the share of each label that scores 0. By default they share alike.
    """
    usual = 1 / len(labels) if usual is None else usual
    counts = Counter(phrase for phrases, _ in mails for phrase in phrases)
    vocabulary = sorted(phrase for phrase, count in counts.items() if count >= 3)
    inputs = np.array([[phrase in phrases for phrase in vocabulary] for phrases, _ in mails], dtype=float)
    inputs /= np.sqrt(inputs.sum(axis=1, keepdims=True) + 5)
    targets = np.array([[kind == own for kind in labels] for _, own in mails]) - float(usual)
    inverse = np.linalg.inv(inputs @ inputs.T + 0.5 * np.eye(len(mails)))
    shares = inverse @ targets
    left_out = targets - shares / np.diag(inverse)[:, None]
    wording = {
        phrase: {str(kind): round(float(w), 2) for kind, w in zip(labels, row, strict=True) if abs(w) >= 0.03}
        for phrase, row in zip(vocabulary, inputs.T @ shares, strict=True)
    }
    return wording, [dict(zip(labels, map(float, row), strict=True)) for row in left_out]


def fit_logistic(rows: Sequence[tuple[Features, float]], penalty: float) -> Logistic:
    """Ridge-penalised logistic regression by Newton's method. A target may lie between 0 and 1."""
    names = list(rows[0][0])
    raw = np.array([[features[name] for name in names] for features, _ in rows])
    targets = np.array([target for _, target in rows], dtype=float)
    mean, spread = raw.mean(axis=0), raw.std(axis=0) + 1e-9
    inputs = np.column_stack([np.ones(len(rows)), (raw - mean) / spread])
    ridge = np.diag([0, *[penalty] * len(names)])
    fitted = np.zeros(len(names) + 1)
    for _ in range(50):
        chances = 1 / (1 + np.exp(-inputs @ fitted))
        curvature = inputs.T * (chances * (1 - chances)) @ inputs + ridge
        fitted -= np.linalg.solve(curvature, inputs.T @ (chances - targets) + ridge @ fitted)
    weights = fitted[1:] / spread
    return Logistic(
        round(float(fitted[0] - weights @ mean), 3),
        {name: round(float(weight), 3) for name, weight in zip(names, weights, strict=True)},
    )
