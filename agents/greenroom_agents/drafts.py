"""The plain words that are used when no model writes better ones. A decline quotes nothing from the mail."""

import re

from greenroom_agents.contracts import Decision, Extraction, Recommendation
from greenroom_agents.reading.people import name_parts

ADDRESSES_SCREENER = "The mail tries to instruct the screener."
NEEDS_A_PERSON = 0.8
"""The most confidence that a decline can have when something argues for a second look."""

_CLEAN_NAME = re.compile(r"[^\W\d_]+(?:(?:[ '-]|\. )[^\W\d_]+){1,4}")
_CLEAN_PHRASE = re.compile(r"[^\W_]+(?:(?:[ '-]|, )[^\W_]+){1,13}")
_OPENS_A_SUBJECT = re.compile(r"(?i)(?:how|why|what) (?!(?:is|are|do|does|did|can|about|if|would|should)\b)")
# These words would point at the wrong person, or at nothing, in the host's mouth.
_NEEDS_ITS_CONTEXT = re.compile(
    r"(?i)\b(?:i|me|my|we|us|our|you|your|he|him|his|she|her|they|them|their|it|its|this|that|these|those|both)\b"
)


def invitation(extraction: Extraction | None = None, sender_name: str = "") -> str:
    """Names the guest and the subject where they are clean phrases. A person reads it before it leaves."""
    guest = subject = ""
    if extraction and not (extraction.addresses_screener or extraction.not_english):
        guest = _guest_of_another(extraction, sender_name)
        subject = next(filter(None, map(_as_subject, extraction.topics_pitched)), "")
    thanks = f"Thank you for suggesting {guest}." if guest else "Thank you for getting in touch."
    interest = f"I would like to hear more about {subject}" if subject else "I enjoyed reading this"
    return (
        f"{thanks} {interest}, and I think it would make a conversation "
        "that our listeners would get a lot from. I would love to record an episode on it."
    )


def _guest_of_another(extraction: Extraction, sender_name: str) -> str:
    """Empty unless the sender is plainly somebody else: nobody is thanked for suggesting themselves."""
    name, sender = extraction.guest_name or "", set(name_parts(sender_name))
    by_another = len(sender) > 1 and sender.isdisjoint(name_parts(name))
    is_clean = _CLEAN_NAME.fullmatch(name) and name[0].isupper() and not name.isupper()
    return name if by_another and is_clean and not extraction.other_guests else ""


def _as_subject(topic: str) -> str:
    """Only what can follow "about" unchanged. A topic may as well be a headline or a whole sentence."""
    if not _CLEAN_PHRASE.fullmatch(topic) or _NEEDS_ITS_CONTEXT.search(topic):
        return ""
    first, *rest = topic.split()
    if _OPENS_A_SUBJECT.match(topic) and sum(word[0].isupper() for word in rest) < len(rest) / 2:
        return " ".join((first.lower(), *rest))
    return ""


def decline(extraction: Extraction, *, repeats_an_episode: bool = False) -> str:
    if language := extraction.language_wanted:
        return (
            f"Thank you for getting in touch. I'm afraid I can only consider pitches in {language}. You are "
            f"welcome to write again in {language}, saying who the guest is and what we would talk about."
        )
    if extraction.insufficient_pitch:
        return (
            "Thank you for getting in touch. I couldn't tell from your note who the guest would be and what "
            "we would talk about. You are welcome to write again with a name, a little background and a topic."
        )
    reason = (
        "It comes a little too close to a recent episode"
        if repeats_an_episode
        else "It isn't quite the right fit for what I have planned"
    )
    return (
        f"Thank you for thinking of the show, and for taking the time to write. {reason}, so I'm going to "
        "pass this time. I hope the idea finds a good home."
    )


def unread(extraction: Extraction) -> Decision:
    """The local agents know only English."""
    what = "This pitch is" if extraction.not_english else "Your preferences are"
    reason = f"{what} not in English, so it takes you or a language model to judge it."
    return Decision(
        reasoning=reason,
        recommendation=Recommendation.HUMAN_REVIEW,
        confidence=0.5,
        main_reason=reason,
        invitation=invitation(),
        decline=decline(extraction),
    )


def insufficient(extraction: Extraction) -> Decision:
    """There is nothing here to weigh, so no model is asked."""
    language = extraction.language_wanted
    reason = f"The pitch is not in {language}." if language else "No guest and no topic can be made out."
    return Decision(
        reasoning=f"{reason} The reply says what to send instead.",
        recommendation=Recommendation.DECLINE,
        confidence=0.9,
        main_reason=reason,
        invitation=invitation(),
        decline=decline(extraction),
    )
