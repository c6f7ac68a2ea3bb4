"""Finds who is being pitched. The sender is often a publicist, and the host and past guests get named too."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from greenroom_agents.contracts import PitchInput, Show
from greenroom_agents.local.names import NAME_RUN, names_in, ordinariness, plausible_name
from greenroom_agents.local.roster import roster_evidence
from greenroom_agents.matching.episodes import recent_guests
from greenroom_agents.preferences import read_preferences
from greenroom_agents.reading.letter import Letter, read_letter
from greenroom_agents.reading.people import name_in_mail, name_parts, same_person
from greenroom_agents.reading.signals import praises_an_episode
from greenroom_agents.reading.words import words
from greenroom_agents.reference import PeopleWeights, people_weights

_INTRODUCED = re.compile(
    r"(?i)\b(?:introduc\w+(?: you to)?|suggest\w*|propos\w+|recommend\w*|offer\w*|present\w*|pitch\w*|meet|"
    r"represent\w*|behalf of|client|guest|author|founder|ceo|colleague|interview with|enter|consider|"
    r"dr|prof|professor|mr|mrs|ms|\w{3,}(?:ist|ian|eer|er|or|ant|ert))[.,:]? $"
)
_PUTS_FORWARD = re.compile(
    r"(?i)\b(?:introduce|suggest|propose|recommend|represent|client|(?:behalf|request) of)[,:]? (?:\w+\.? ){0,2}$"
)
_DESCRIBED = re.compile(
    r"^(?:, (?:an?|the|who|whose|our|one|[A-Za-z-]+(?: [a-z-]+){0,3} (?:of|at|for|and))\b| \(|"
    r" (?:is|was|has|had|can|could|will|would|who|[a-z]{2,}(?:s|ed)|spent|ran|led|built|wrote|won|grew)\b)"
)
_REFERS = re.compile(
    r"[^.]{0,40}?\b(?:suggested|recommended|said|told|thought|gave me|sent me|passed on|put me)\b"
)
_A_THING = re.compile(
    r"(?i)\b(?:the|an?|at|in|of|on|from|near|across|outside|called|book|novel|memoir|its|their|his|her|my)[,:]? $"
)
_FORM_FIELD = re.compile(
    r"(?im)^\W{0,4}(?:proposed )?(?:guest|speaker)(?:'s)?(?: full)?(?: name)? ?: *(\S+ \S.*)"
)
_NAME_FIELD = re.compile(r"(?im)^\W{0,4}(?:your |full )?name ?: *(\S+ \S.*)")
_SELF_NAMED = re.compile(rf"(?i:\bmy name is|\bmy name's|\bI am|\bI'm|\bthis is) ({NAME_RUN})")
_OFFERS_SELF = re.compile(
    r"(?i)\bI(?:'d| would| could| can|'ll| will| want to|'m happy to| am happy to)\b[^.]{0,30}?"
    r"\b(?:talk|speak|discuss|explain|come (?:on|back)|join|tell|describe|be (?:a|your) guest|teach|cover)\b"
    r"|\b(?:have|having|interview|book) me\b|\b(?:could|can|may) I (?:come|join|tell)\b"
)
_OFFER_THEMSELVES = re.compile(
    r"(?i)\b(?:we|and I)(?:'d| would| could| can)\b[^.]{0,30}?\b(?:talk|discuss|explain|come on|join|tell)\b"
)
_SPEAKS_FOR = re.compile(
    r"(?i)\b(?:my|our|have \w+) (?:client|author|ceo|founder|colleague|friend)"
    r"|\b(?:behalf|request) of\b|\bI represent\b|\b(?:suggest|recommend|propose) a guest\b"
    r"|\b(?:s?he)(?:'d|'ll|'s| can| could| would| will| is)\b|\b(?:have|having|book|get) (?:him|her)\b"
)
_PUBLICIST = re.compile(
    r"(?i)\b(?:pr|publici\w+|public relations|media relations|press|comms|communications|booking\w*|booker|"
    r"outreach|agency|guests|speakers|talent|assistant|account (?:executive|manager|director))\b"
)


_MOST_OTHERS = 7


@dataclass(frozen=True)
class Cast:
    """The people in a mail."""

    writer: str | None
    evidence: dict[str, float]
    """For each other name, the likeliest guest first."""
    lead: float
    """Above 0 when another name is likelier to be the guest's than the writer's is."""

    @property
    def likeliest(self) -> str | None:
        """Not a past guest who is praised, or somebody who passed the address on."""
        return next(
            (name for name in self.evidence if self.evidence[name] >= -2 and ordinariness(name) < 1), None
        )


@dataclass(frozen=True)
class Guests:
    main: str | None
    others: tuple[str, ...]
    introduced: bool
    """The writer clearly presents somebody else."""
    is_the_writer: bool


def find_guests(pitch: PitchInput, show: Show) -> Guests:
    return guests_among(read_cast(pitch, show), pitch, people_weights())


def guests_among(cast: Cast, pitch: PitchInput, weights: PeopleWeights) -> Guests:
    letter = read_letter(pitch)
    if cast.writer and (partners := [name for name in cast.evidence if _comes_with_writer(name, letter)]):
        return Guests(name_in_mail(cast.writer, pitch), tuple(partners), introduced=False, is_the_writer=True)
    chances = {
        name: weights.on_the_roster.chance(features)
        for name, features in roster_evidence(cast.evidence, letter).items()
    }
    # One name that is surely on a roster shows that there is one, and lowers the bar for the rest.
    roster = [name for name in chances if chances[name] > 0.25 and name_in_mail(name, pitch)]
    if len(roster) > 1 and max(chances.values()) > 0.5:
        return Guests(roster[0], tuple(roster[1:][:_MOST_OTHERS]), introduced=True, is_the_writer=False)
    if cast.evidence and cast.lead > 0:
        main = next(iter(cast.evidence))
        return Guests(name_in_mail(main, pitch), (), cast.evidence[main] >= 1.5, is_the_writer=False)
    if _SPEAKS_FOR.search(letter.prose) and not _speaks_of_self(letter):
        return Guests(None, (), introduced=False, is_the_writer=False)
    return Guests(name_in_mail(cast.writer, pitch), (), introduced=False, is_the_writer=True)


def offers_self(letter: Letter) -> bool:
    return bool(_OFFERS_SELF.search(letter.prose))


def works_in_publicity(pitch: PitchInput, letter: Letter) -> bool:
    return bool(_PUBLICIST.search(" ".join((pitch.sender_name[:200], *letter.signature))))


def read_cast(pitch: PitchInput, show: Show) -> Cast:
    letter = read_letter(pitch)
    preferences = read_preferences(show.preferences)
    ours = [name_parts(name) for name in (show.host, show.name, preferences.host_name, preferences.show_name)]
    writer = _writer(pitch, letter)
    evidence: dict[str, float] = {}
    for name, weight in _mentions(letter):
        is_ours = any(set(name_parts(name)) <= {*parts, "podcast", "show"} for parts in ours)
        if not is_ours and not (writer and same_person(name, writer)):
            known = next((other for other in evidence if same_person(name, other)), name)
            evidence[known] = max(evidence.get(known, weight), weight)
    for name in evidence:
        # Taking a name that is only dropped for the guest's would have the pitch declined as a repeat.
        was_on = any(same_person(name, guest.name or "") for guest in recent_guests(show))
        evidence[name] += _called_by_one_name(name, letter) - was_on - 1.5 * (ordinariness(name) == 1)
    ranked = dict(sorted(evidence.items(), key=lambda pair: -pair[1]))
    return Cast(
        writer, ranked, max(ranked.values(), default=-2) - _evidence_for_writer(writer, pitch, letter)
    )


def _mentions(letter: Letter) -> Iterator[tuple[str, float]]:
    for field in _FORM_FIELD.finditer(letter.without_orders):
        if name := plausible_name(field[1]):
            yield name, 8.0
    # One such field names the writer of a form, and several make a roster.
    if len(named := _NAME_FIELD.findall(letter.without_orders)) > 1:
        yield from ((name, 3.0) for name in map(plausible_name, named) if name)
    for written in (*letter.sentences, letter.subject):
        # Publicists like to shout a name.
        sentence = re.sub(r"\b[A-Z]{3,} [A-Z]{4,}\b", lambda shouted: shouted[0].title(), written)
        praises = praises_an_episode(sentence)
        for name, start, end in islice(names_in(sentence, letter), 6):
            before, after = sentence[max(0, start - 40) : start], sentence[end : end + 120]
            introduced = bool(_INTRODUCED.search(before))
            offered = bool(_PUTS_FORWARD.search(before))
            weight = 1.5 * introduced + 1.5 * offered + 1.5 * bool(_DESCRIBED.match(after))
            a_person = introduced or after.startswith(", who") or (written is letter.subject and after == "?")
            weight -= 2 * (bool(_A_THING.search(before)) and not a_person)
            weight -= 4 * bool(praises or _REFERS.match(after)) + (written is letter.subject)
            yield name, weight + 0.5 * (written is not letter.subject and name in letter.subject)


def _called_by_one_name(name: str, letter: Letter) -> float:
    """People are named in full once and then as "Ana" or "Dr Ruiz". Places and firms mostly are not."""
    first, last = name.split()[0], name.split()[-1]
    rest = letter.prose.replace(name, "")
    again = re.search(rf"\b{re.escape(first)}\b|\b(?:Dr|Prof\w*|M[rs]+)\.? {re.escape(last)}\b", rest)
    # Whoever opens a sentence, and is then "he" or "she", is what the mail is about.
    becomes_a_pronoun = re.search(
        rf"(?:^|[.!?] )(?:{re.escape(name)}|{re.escape(first)}(?! [A-Z]))[ ,][^.!?]*(?:[.!?] )?[^.!?]{{0,30}}"
        r"\b(?i:s?he|his|her)\b",
        letter.prose,
    )
    return 1.5 * bool(again) + 1.5 * bool(becomes_a_pronoun)


def _writer(pitch: PitchInput, letter: Letter) -> str | None:
    """The fullest form of the writer's own name."""
    last_first = re.fullmatch(r"(\S+), (\w{2,}[a-z])", pitch.sender_name)
    display = f"{last_first[2]} {last_first[1]}" if last_first else pitch.sender_name[:200]
    closing = re.split(r"[.!?] ", letter.body.strip()[-60:])[-1]
    stated = [match[1] for match in _SELF_NAMED.finditer(letter.prose)]
    fields = _NAME_FIELD.findall(letter.without_orders)
    if len(fields) == 1 and (name := plausible_name(fields[0])):
        return name  # A form's From line names the website.
    signed = [*letter.signature[:2], closing.rpartition("\n")[2]]
    forms = [name for text in (*stated, *signed, display) if (name := plausible_name(text))]
    sender = set(words(f"{display} {pitch.guest_email}"))
    # What agrees with the From line is a name. "I'm Head Gardener" and a motto in the signature are not.
    agreed = [name for name in forms if sender & set(name_parts(name))]
    full = [name for name in agreed or forms if len(name.split()) > 1]
    full.sort(key=lambda name: len(name_parts(name)) < 2)  # An initial is the last resort.
    return next(iter(full or agreed), None)


def _speaks_of_self(letter: Letter) -> bool:
    return bool(
        _OFFERS_SELF.search(letter.prose)
        or re.search(r"\bI(?:'ve| have| was| run| am an?|'m an?) ", letter.prose)
    )


def _evidence_for_writer(writer: str | None, pitch: PitchInput, letter: Letter) -> float:
    if writer is None:
        return 0.4
    first_person = len(re.findall(r"\b(?:I|[Mm]y|i)\b", letter.prose))
    third_person = len(re.findall(r"(?i)\b(?:s?he|his|her|him)\b", letter.prose))
    return (
        1.2
        + 2.5 * bool(_OFFERS_SELF.search(letter.prose))
        - 1.0 * (first_person == 0)
        + 1.0 * (first_person > 1 and third_person == 0)
        - 1.0 * (third_person > 1 and not _OFFERS_SELF.search(letter.prose))
        + 0.4 * max(-3, min(4, first_person - third_person))
        - 1.5 * bool(_SPEAKS_FOR.search(letter.prose))
        - 1.5 * works_in_publicity(pitch, letter)
    )


def _comes_with_writer(name: str, letter: Letter) -> bool:
    return bool(
        re.search(rf"{re.escape(name)},? and (?:I|me|myself)\b", letter.prose)
        and _OFFER_THEMSELVES.search(letter.prose)
    )
