"""The words that every pitch uses, whatever it is about."""

import re
from collections.abc import Iterable

from greenroom_agents.reading.people import name_parts
from greenroom_agents.reading.words import fold, stems

_PITCH_TALK = stems(
    """guest podcast pod show episode interview pitch opportunity request idea interested come get want like love
    great amazing good fit let know thanks hi hello hey accepting appear talk discuss chat topic name moment
    looking booking available please call time listeners audience perfect client info details happy glad
    tbc tbd slot dates keen ask follow sent phone"""
)
_OFFER = re.compile(
    r"(?i)^topic: |(?:\b(?:can|could|would|will|to|and)|'d|'ll) (?:also )?"
    r"(?:(?:talk|speak|chat) (?:about|on|through)|discuss|explain|cover|describe|share|unpack|explore|reveal|"
    r"(?:go|walk|take|guide)(?: [\w ]{0,20})? through|"
    r"(?:tell|show|teach|give|brief|educate) (?:your \w+|you|people|listeners)(?: about| on)?) (?=.{6})|"
    r"\b(?:and|about|of|by|to|love|enjoy) (?:(?:talking|speaking|chatting) about|discussing) (?=.{6})"
)
_WISH = re.compile(
    r"(?i)(?:\band )?(?:\b(?:I|s?he|we|they)\b ?)?(?:(?:'d|'m|'s|would|am|is|are) )?(?:be )?"
    r"\b(?:love|like|happy|glad|pleased|delighted|available)(?: to (?:come|join|be)\b[\w ]{0,30})? ?$"
)
_AUDIENCE = re.compile(
    r"(?i)\b(?:(?:with|for|to|on) )?(?:your (?:listeners|audience|community|show|podcast)|the (?:show|podcast))\b"
)
_NEGATED = re.compile(
    r"(?i)\b(?:nothing to do with|no interest in|(?:is|it's|I'm|am|this is) not (?:about|an?|another|here to|"
    r"selling|promoting|pitching)|isn't (?:about|an?|another|selling|promoting)|won't be)\b[^.;:]*?(?=[.;:]|\bbut\b|$)"
)


def subject_words(text: str) -> frozenset[str]:
    return stems(text) - _PITCH_TALK


def offered_subject(sentence: str) -> str | None:
    """What follows "she can talk about"."""
    offer = _OFFER.search(sentence)
    return sentence[offer.end() :] if offer and subject_words(sentence[offer.end() :]) else None


def unframed(sentence: str, people: Iterable[str], show_name: str) -> str:
    """The sentence without its offer, its disclaimers or its names.

    A name pulls a text towards others with names from the same part of the world, and "this is not about
    crypto" embeds much as "this is about crypto" does.
    """
    sentence = _NEGATED.sub("", sentence.replace(show_name, "") if " " in show_name else sentence)
    if offer := _OFFER.search(sentence):
        before = _WISH.sub("", sentence[: offer.start()])
        sentence = f"{before if subject_words(before) else ''} {sentence[offer.end() :]}"
    names = {part for person in people for part in name_parts(person)}

    def unless_a_name(word: re.Match[str]) -> str:
        return "" if word[1][0].isupper() and fold(word[1]) in names else word[0]

    sentence = re.sub(r"([^\W\d]+)(?:'s)?", unless_a_name, _AUDIENCE.sub("", sentence))
    return " ".join(sentence.split()).lstrip(",-: ")
