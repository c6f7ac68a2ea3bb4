"""A first look at bulk mail, for when there is too much of it to sort."""

from greenroom_agents.contracts import Kind
from greenroom_agents.local.cues import cue_strengths
from greenroom_agents.reading.words import fold

_SKIMMED_CHARACTERS = 3000


def seems_to_offer_a_guest(subject: str, text: str) -> bool:
    return cue_strengths(fold(f"{subject}. {text[:_SKIMMED_CHARACTERS]}"))[Kind.PITCH] > 0
