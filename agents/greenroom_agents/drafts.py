"""The plain words that are used when no model writes better ones. They quote nothing from the mail."""

from greenroom_agents.contracts import Decision, Extraction, Recommendation

ADDRESSES_SCREENER = "The mail tries to instruct the screener."
NEEDS_A_PERSON = 0.8
"""The most confidence that a decline can have when something argues for a second look."""
INVITATION = "Thank you for getting in touch. I would love to record an episode on this."
DECLINE = "Thank you for thinking of the show. It isn't the right fit, so I'm going to pass."
"""For either, the letter has the host's template."""
_TOO_CLOSE = "Thank you for writing. It comes too close to a recent episode, so I'm going to pass."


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
    return _TOO_CLOSE if repeats_an_episode else DECLINE


def unread(extraction: Extraction) -> Decision:
    """The local agents know only English."""
    what = "This pitch is" if extraction.not_english else "Your preferences are"
    reason = f"{what} not in English, so it takes you or a language model to judge it."
    return Decision(
        reasoning=reason,
        recommendation=Recommendation.HUMAN_REVIEW,
        confidence=0.5,
        main_reason=reason,
        invitation=INVITATION,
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
        invitation=INVITATION,
        decline=decline(extraction),
    )
