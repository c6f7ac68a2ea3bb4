"""The subject of a pitch so short that it is only a word or two among courtesies."""

import re
from itertools import groupby

from greenroom_agents.contracts import PitchInput, Show
from greenroom_agents.matching.space import Space
from greenroom_agents.matching.taste import taste_of
from greenroom_agents.preferences import read_preferences
from greenroom_agents.reading.framing import subject_words, unframed
from greenroom_agents.reading.letter import read_letter
from greenroom_agents.reading.signals import praises_an_episode

_BRIEF = 8
"""The most words of substance that a brief pitch has."""
_ON_THE_GROUND = 0.6


def subjects_in_brief(pitch: PitchInput, show: Show, space: Space) -> tuple[str, ...]:
    """The phrases of a brief pitch that the host asks for, or that are near an episode.

    Each is embedded alone: in its sentence, "I would love to be a guest" drowns it out.
    """
    phrases = _phrases(pitch, show)
    near = taste_of(show, space).nearness(space.embed(phrases)) > _ON_THE_GROUND
    written = wished_for(pitch, show)
    return tuple(each for each, is_near in zip(phrases, near, strict=True) if is_near or each in written)


def wished_for(pitch: PitchInput, show: Show) -> tuple[str, ...]:
    """The phrases of a brief pitch that share a word with a wanted line."""
    wishes = subject_words(" ".join(read_preferences(show.preferences).wanted))
    return tuple(phrase for phrase in _phrases(pitch, show) if subject_words(phrase) & wishes)


def _phrases(pitch: PitchInput, show: Show) -> list[str]:
    letter, preferences = read_letter(pitch), read_preferences(show.preferences)
    people = (pitch.sender_name, show.host or preferences.host_name)
    said = [text for text in (letter.subject, *letter.sentences) if not praises_an_episode(text)]
    text = " . ".join(unframed(each, people, show.name or preferences.show_name) for each in said)
    if len(subject_words(text)) > _BRIEF:
        return []
    runs = groupby(re.findall(r"\w+(?:-\w+)*|\S", text), key=lambda word: bool(subject_words(word)))
    return list(dict.fromkeys(" ".join(run) for has_substance, run in runs if has_substance))
