"""Whether the writer is the guest, speaks for the guest, or only suggests them."""

import math
from dataclasses import dataclass
from typing import Literal
from weakref import WeakKeyDictionary

from greenroom_agents import reference
from greenroom_agents.contracts import PitchInput
from greenroom_agents.local.cues import phrases
from greenroom_agents.local.guest import Cast, Guests, offers_self, works_in_publicity
from greenroom_agents.matching.gist import passages_of
from greenroom_agents.matching.space import Calibration, Classifier, Space, top_mean
from greenroom_agents.reading.letter import read_letter
from greenroom_agents.reading.people import name_parts, same_person
from greenroom_agents.reading.words import fold
from greenroom_agents.reference import Features, PeopleWeights, Wording

Role = Literal["guest", "representative", "nominator"]
ROLES: tuple[Role, ...] = ("guest", "representative", "nominator")

_NOMINATOR_FROM = 0.6
"""Above a half, since a publicist who is asked for an introduction is the worse mistake."""
_NOMINATES_SEVERAL_FROM = 0.9
"""A bare list says little about its writer, and nearly always comes from an agency."""
_OVERRULES_FROM = 0.5
_NAMELESS_FROM = 0.9
"""With nobody else named, it takes more to say that the writer is not the guest."""
_OWN_PITCH_BELOW = 0.25

_classifiers: WeakKeyDictionary[Calibration, Classifier] = WeakKeyDictionary()


@dataclass(frozen=True)
class Voice:
    """How a mail is written."""

    phrases: set[str]
    signs: Features

    def wording(self, wording: Wording) -> Features:
        known = [wording[phrase] for phrase in sorted(self.phrases) if phrase in wording]
        return {role: sum(row.get(role, 0) for row in known) / math.sqrt(len(known) + 5) for role in ROLES}

    def evidence(self, wording: Features) -> Features:
        return {**self.signs, **{f"wording_{role}": wording[role] for role in ROLES}}


def read_voice(pitch: PitchInput, cast: Cast, space: Space) -> Voice:
    letter = read_letter(pitch)
    # The sorter has embedded these sentences already, so this costs no further call.
    likeness = _classifier(space).scores(passages_of(pitch, space).vectors)
    signs = {
        "lead": max(-4, min(4, cast.lead)),
        "names_another": cast.likeliest is not None,
        "subject_names_another": bool(cast.likeliest and cast.likeliest in letter.subject),
        "publicist": works_in_publicity(pitch, letter),
        "offers_self": offers_self(letter),
    }
    for role in ROLES:
        signs[f"most_like_{role}"] = top_mean(likeness[role], 1)
        signs[f"like_{role}"] = top_mean(likeness[role], 4)
    names = {part for name in (*cast.evidence, cast.writer or "") for part in name_parts(name)}
    wording = phrases(fold(f"{letter.subject}. {letter.prose}"))
    return Voice({phrase for phrase in wording if names.isdisjoint(phrase.split())}, signs)


def settle(guests: Guests, cast: Cast, evidence: Features, weights: PeopleWeights) -> tuple[str | None, Role]:
    """The guest and the writer's role. Name rules take anyone who says "I" often enough for the guest."""
    main, is_guest = guests.main, guests.is_the_writer
    for_another = weights.for_another.chance(evidence)
    if (
        is_guest
        and not guests.others
        and for_another > (_OVERRULES_FROM if cast.likeliest else _NAMELESS_FROM)
    ):
        main, is_guest = cast.likeliest, False
    elif not (is_guest or guests.others) and cast.writer and for_another < _OWN_PITCH_BELOW:
        main, is_guest = cast.writer, True
    if is_guest or (main and cast.writer and same_person(main, cast.writer)):
        return main, "guest"
    bar = _NOMINATES_SEVERAL_FROM if guests.others else _NOMINATOR_FROM
    return main, "nominator" if weights.nominator.chance(evidence) > bar else "representative"


def _classifier(space: Space) -> Classifier:
    if space.calibration not in _classifiers:
        roles, sentences = zip(*reference.examples("writers.txt"), strict=True)
        _classifiers[space.calibration] = Classifier(
            roles, space.embed(sentences), space.calibration.subjects
        )
    return _classifiers[space.calibration]
