"""What holds for a reading whoever made it."""

from collections.abc import Set

from greenroom_agents.acts.contract import ABOUT_THE_RECORDING, Act, FollowUp, Reading
from greenroom_agents.answers import Answer
from greenroom_agents.answers.meaning import fits_the_booking
from greenroom_agents.answers.mentions import Mention, find_mentions
from greenroom_agents.answers.own_words import MAX_CHARS, own_words
from greenroom_agents.reading.language import surely_not_english

ACT_OF_INTENT = {
    "accepts": Act.TAKES_TIME,
    "proposes": Act.MOVES,
    "other-times": Act.MOVES,
    "withdraws": Act.WITHDRAWS,
}


def unreadable(words: str) -> Reading | None:
    if not words:
        return Reading(explanation="The mail has no text of its own.")
    if len(words) > MAX_CHARS:
        return Reading(explanation="The mail is too long to read with certainty.")
    if surely_not_english(words):
        return Reading(explanation="The mail is not in English.")
    return None


def vetted(found: Set[Act], time: Answer, mail: FollowUp) -> Reading:
    """`time` says which time is meant, and counts only if an act calls for one."""
    acts = set(found) - {Act.THANKS} or set(found)
    if len(acts & ABOUT_THE_RECORDING) > 1:
        return Reading(explanation="They seem to say two things about the recording.")
    if Act.MOVES in acts and time.intent == "accepts" and not mail.booked:
        return Reading(explanation="They may be taking one of our times, or may want another.")
    if Act.TAKES_TIME in acts and time.intent in ("proposes", "other-times"):
        return Reading(explanation="They seem to say yes, but to a time that we did not offer.")
    if Act.TAKES_TIME in acts and (mail.booked or not mail.offered) and not time.start:
        # No offer is open, so this can only confirm what stands.
        if not mail.booked or _names_another_time(mail):
            return Reading(explanation="They seem to say yes, but to a time that is not on offer.")
        acts = acts - {Act.TAKES_TIME} or {Act.THANKS}
    if acts == {Act.THANKS}:
        if "?" in own_words(mail.text):
            return Reading(explanation="It reads as thanks, but holds a question.")
        if _names_another_time(mail):
            return Reading(explanation="It reads as thanks, but names a day or time.")
    ordered = tuple(act for act in Act if act in acts)
    if acts & {Act.TAKES_TIME, Act.MOVES}:
        is_apt = time.start or Act.TAKES_TIME in acts or time.intent == "other-times"
        explanation = time.explanation if is_apt and time.intent != "withdraws" else ""
        return Reading(acts=ordered, start=time.start, explanation=explanation)
    return Reading(acts=ordered)


def _names_another_time(mail: FollowUp) -> bool:
    def is_a_time(mention: Mention) -> bool:
        # "Maybe next year" moves nothing once the pitch is declined.
        vague = {"week", "month"} if mail.stage in ("invited", "booked") else set()
        return mention.names_a_day or bool(mention.parts.keys() & {"clock", "range", "option", *vague})

    mentions = find_mentions(own_words(mail.text))[1]
    return any(is_a_time(each) and not fits_the_booking(each, mail) for each in mentions)
