"""The second step: from the scores of a mail's pieces, the chance of each set of acts that a mail can do."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from greenroom_agents.acts.contract import ABOUT_THE_RECORDING, Act
from greenroom_agents.acts.features import INTENTS, STAGES, Piece
from greenroom_agents.embeddings import Vectors

ACTS = tuple(Act)
SETS = tuple(
    frozenset(acts)
    for size in (1, 2, 3)
    for acts in combinations(ACTS, size)
    if len(ABOUT_THE_RECORDING.intersection(acts)) < 2 and (size == 1 or Act.THANKS not in acts)
)
MEMBERS = np.array([[act in acts for act in ACTS] for acts in SETS], dtype=np.float32)
SIZES = np.array([[len(acts) == size for size in (1, 2, 3)] for acts in SETS], dtype=np.float32)


@dataclass(frozen=True)
class Evidence:
    """Of one mail, or of many along a first axis."""

    own: Vectors
    """For each act, the signs of it. All acts weigh these alike."""
    context: Vectors
    """What each act weighs in its own way: beside a withdrawal, news is usually just the reason."""


def evidence_of(sentences: Vectors, phrases: Vectors, whole: Vectors, mail: Piece) -> Evidence:
    best = sentences.max(axis=0)
    rivals = np.stack([np.delete(sentences, at, axis=1).max(axis=1) for at in range(len(ACTS))], axis=1)
    lead = (sentences - np.maximum(rivals, 0)).max(axis=0)
    in_any_part = np.vstack([sentences, phrases]).max(axis=0)
    own = np.stack([best, np.minimum(best, 0.3), lead, in_any_part, whole], axis=1)
    context = np.hstack([best, np.eye(len(STAGES))[mail.stage], np.eye(len(INTENTS))[mail.intent]])
    return Evidence(own, context.astype(np.float32))


@dataclass(frozen=True)
class Chooser:
    by_own: Vectors
    by_context: Vectors
    by_size: Vectors

    def chances(self, evidence: Evidence) -> Vectors:
        """One for each of `SETS`."""
        per_act = evidence.own @ self.by_own + evidence.context @ self.by_context
        logits = per_act @ MEMBERS.T + SIZES @ self.by_size
        odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=-1, keepdims=True), dtype=np.float32)
