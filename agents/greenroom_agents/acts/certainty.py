"""How sure the model must be. The bars were chosen by cross-validation and on the development mail."""

import numpy as np

from greenroom_agents.acts.chooser import ACTS, MEMBERS, SETS, Evidence
from greenroom_agents.acts.contract import Act
from greenroom_agents.embeddings import Vectors

SURE = 0.65
VERY_SURE = 0.8
TRACE = 0.3
"""A score from which a part of the mail may be doing something."""
RULED_OUT = 0.03

# No person sees a mail that does only these, and the last two take effect by themselves.
_UNSEEN = frozenset({Act.THANKS, Act.CHASES, Act.RETRACTS, Act.LEAVES})
_SELF_ACTING = frozenset({Act.RETRACTS, Act.LEAVES})


def certain_acts(chances: Vectors, evidence: Evidence, offer_is_open: bool) -> frozenset[Act]:
    """Empty in doubt."""
    acts, chance = SETS[int(chances.argmax())], float(chances.max())
    each = dict(zip(ACTS, chances @ MEMBERS, strict=True))
    if chance < SURE or any(each[act] < VERY_SURE for act in acts & _SELF_ACTING):
        return frozenset()
    # With no offer open, taking a time amounts to thanks.
    if acts <= _UNSEEN or (acts == {Act.TAKES_TIME} and not offer_is_open):
        others = [at for at, act in enumerate(ACTS) if act not in acts | {Act.THANKS}]
        if chance < VERY_SURE or evidence.own[others, 0].max() >= TRACE:
            return frozenset()
    return acts


def acts_beside(firm: Act, chances: Vectors) -> frozenset[Act]:
    """The time reader is rarely wrong, so its firm act stands unless the model all but rules it out."""
    each = dict(zip(ACTS, chances @ MEMBERS, strict=True))
    # The model cannot tell a yes to our time from a yes to a time of their own.
    if each[Act.TAKES_TIME] + (each[Act.MOVES] if firm is Act.MOVES else 0) < RULED_OUT:
        return frozenset()
    given = chances * MEMBERS[:, [ACTS.index(Act.TAKES_TIME), ACTS.index(Act.MOVES)]].max(axis=1)
    beside = zip(ACTS, (given / np.sum(given)) @ MEMBERS, strict=True)
    acts = {act for act, chance in beside if chance > (VERY_SURE if act in _SELF_ACTING else 0.5)}
    return frozenset(acts - {Act.TAKES_TIME, Act.MOVES} | {firm})
