"""Whether a pitch may be the exception that the host makes to a refusal."""

import re

from greenroom_agents.contracts import Show
from greenroom_agents.matching.gist import Gist
from greenroom_agents.matching.space import Space, top_mean
from greenroom_agents.preferences import read_preferences
from greenroom_agents.preferences.refusals import Proviso

_MAX_LINES = 80
_NEAR_FROM = 0.5
_SELLING_FROM = 0.2
_A_CONDITION = re.compile(r"(?i)\b(?:you|they|s?he|who|guests?|someone|somebody|there)\b")


def possible_exception(gist: Gist, show: Show, space: Space) -> Proviso | None:
    preferences = read_preferences(show.preferences)
    if not preferences.provisos:
        return None
    # A pitch that is much nearer to another refusal gains nothing from this one's exception.
    worst = top_mean(space.closeness(gist.vector, space.embed(preferences.unwanted[:_MAX_LINES])), 1)
    bar = max(_NEAR_FROM, 0.8 * worst)
    for proviso in preferences.provisos[:_MAX_LINES]:
        refused, allowed = space.closeness(gist.vector, space.embed([proviso.refused, proviso.allowed]))
        # No embedding can tell whether a guest meets a condition, but one who is selling hardly does.
        may_qualify = _A_CONDITION.search(proviso.allowed) and gist.selling < _SELLING_FROM
        if allowed > bar or (may_qualify and refused > bar):
            return proviso
    return None
