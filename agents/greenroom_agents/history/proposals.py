"""Lines for preferences.md, from groups of past pitches that are alike and fared alike."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from greenroom_agents import reference
from greenroom_agents.contracts import Outcome, PastPitch, Show
from greenroom_agents.embeddings.stored import Vectors, unit
from greenroom_agents.history.likeness import sentences_of
from greenroom_agents.history.model import learnt_taste
from greenroom_agents.history.selection import is_about_the_subject
from greenroom_agents.matching.space import Space
from greenroom_agents.matching.taste import taste_of
from greenroom_agents.reading.framing import subject_words
from greenroom_agents.reading.words import stems

_FEWEST = 3
_TOGETHER_FROM = 0.35
_COVERS_FROM, _GENERAL_FROM = 0.4, 0.6
_LEAD = 0.15
_ONE_KIND_FROM = 0.6
_OWN_GROUND_FROM = 0.6
_WORDS_TRIED, _WORDS_KEPT = 30, 3


@dataclass(frozen=True)
class ProposedLine:
    text: str
    """A general subject, or related words that several of the pitches share, and so no name."""
    wanted: bool
    pitches: tuple[str, ...]
    """The ids of the pitches behind it."""


def propose_lines(show: Show, space: Space, limit: int = 8) -> list[ProposedLine]:
    """The best supported first. What the preferences already say is left out."""
    learnt = learnt_taste(show, space)
    if not learnt:
        return []
    places = [place for place in learnt.distinct if is_about_the_subject(learnt.pitches[place])]
    pitches, wholes = [learnt.pitches[place] for place in places], learnt.wholes[places]
    if len(pitches) < _FEWEST:
        return []
    # What all of a show's mail has in common describes no group.
    subjects = unit(wholes - wholes.sum(axis=0) / (len(wholes) + 2 * _FEWEST))
    invited, words = learnt.invited[places], [_plain_words(pitch) for pitch in pitches]
    # Every pitch speaks of podcasts, so a line about them would catch them all.
    said, lines = set(stems(f"{show.preferences} podcast podcasting")), []
    for group in _groups(subjects, pitches, space):
        wanted = bool(invited[group[0]])
        others = np.flatnonzero(invited != wanted)
        disputed = said.union(*(words[other] for other in others))
        inside, outside = wholes[group], wholes[others]
        general = _telling(_general(subjects[group], disputed, space), inside, outside, space)
        shared = _telling(_shared([words[i] for i in group], disputed), inside, outside, space)
        text = ", ".join(general or _of_one_kind(shared, space)).capitalize()
        if not text:
            continue
        vector = space.embed([text])[0]
        covered = space.closeness(vector, wholes[group]) >= _COVERS_FROM
        refuses_the_show = not wanted and taste_of(show, space).nearness(vector) >= _OWN_GROUND_FROM
        if covered.sum() >= _FEWEST and not refuses_the_show:
            said |= stems(text)
            ids = (pitches[i].id for i, is_covered in zip(group, covered, strict=True) if is_covered)
            lines.append(ProposedLine(text, wanted, tuple(ids)))
        if len(lines) >= limit:
            break
    return lines


def _groups(subjects: Vectors, pitches: Sequence[PastPitch], space: Space) -> Iterator[list[int]]:
    """A pitch and its neighbours, up to the first that fared otherwise. Silence alone makes no group."""
    closeness, groups = space.closeness(subjects, subjects), []
    for seed, row in enumerate(closeness):
        group, wanted = [], pitches[seed].outcome is Outcome.INVITED
        for place in map(int, np.argsort(-row)):
            if row[place] < _TOGETHER_FROM or (pitches[place].outcome is Outcome.INVITED) != wanted:
                break
            group.append(place)
        groups.append(group)
    taken: set[int] = set()
    for group in sorted(groups, key=len, reverse=True):
        free = [place for place in group if place not in taken]
        guests = {pitches[place].guest_name or pitches[place].sender for place in free}
        if len(guests) >= _FEWEST and any(pitches[i].outcome is not Outcome.UNANSWERED for i in free):
            taken.update(free)
            yield free


def _plain_words(pitch: PastPitch) -> dict[str, str]:
    """Each by its stem. Those with a capital may be names."""
    written = re.findall(r"(?<![\w'-])[a-z]{4,20}(?![\w'-])", " ".join(sentences_of(pitch.mail)))
    names = stems(f"{pitch.guest_name or ''} {pitch.sender_name}")
    return {stem: word for word in written for stem in subject_words(word) - names}


def _shared(words: Sequence[dict[str, str]], disputed: set[str]) -> list[str]:
    counts = Counter(stem for own in words for stem in own if stem not in disputed)
    spelling = {stem: word for own in words for stem, word in own.items()}
    return [spelling[stem] for stem, count in counts.most_common(_WORDS_TRIED) if count > 1]


def _general(group: Vectors, disputed: set[str], space: Space) -> list[str]:
    """The name of the nearest general subject, for a group that puts one thing in many ways."""
    closeness = space.closeness(unit(group.sum(axis=0)), space.calibration.subjects)
    name = reference.subjects()[int(closeness.argmax())][0]
    return [name] if closeness.max() >= _GENERAL_FROM and disputed.isdisjoint(stems(name)) else []


def _telling(terms: Sequence[str], group: Vectors, others: Vectors, space: Space) -> list[str]:
    """Terms that are nearer to the group than to any pitch that fared otherwise, or the line would catch that too."""
    vectors = space.embed(terms)
    fit = np.sort(space.closeness(vectors, group))[:, -_FEWEST:].mean(axis=1)
    lead = fit - space.closeness(vectors, others).max(axis=1, initial=0)
    return [terms[i] for i in np.argsort(-lead) if lead[i] >= _LEAD and fit[i] >= _COVERS_FROM]


def _of_one_kind(words: Sequence[str], space: Space) -> list[str]:
    """The most telling word and those akin to it. A word or two, or unrelated ones, name no subject."""
    vectors = space.embed(words)
    kept: list[int] = []
    for place, word in enumerate(words):
        is_new = all(word[:4] != words[other][:4] for other in kept)
        if is_new and (space.closeness(vectors[place], vectors[kept]) >= _ONE_KIND_FROM).all():
            kept.append(place)
    return [words[place] for place in kept[:_WORDS_KEPT]] if len(kept) >= _WORDS_KEPT else []
