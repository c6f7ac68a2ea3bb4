"""Which verdicts go against the advice on a subject, and that subject in a few plain words."""

import re

from greenroom.base.saved_text import one_line
from greenroom.domain.cases.approval import Approval, DeclineReason, Verdict, Via
from greenroom.domain.cases.case import Assessment
from greenroom.domain.records.track_record import wants_the_guest
from greenroom_agents.contracts import Recommendation

OVERRIDES_FOR_A_SUGGESTION = 3
_WORDS_OF_A_TOPIC = 10
_FITS_ALREADY = 0.5
_SUBJECT_LABEL = re.compile(r"^(?:guest|podcast|pitch|episode|interview)\b[\w ]{0,20}(?::| [-–—] )", re.I)
_LOOSE_END = re.compile(r"(?: (?:a|an|the|all|and|or|of|to|in|on|for|with|that|is|how|why))+$")


def overrides_taste(assessment: Assessment, verdict: Approval) -> bool:
    """Whether the host went against the advice because of the subject, which is all that a line can mend."""
    if verdict.actor.via is Via.BULK or assessment.extraction.addresses_screener:
        return False
    advice, scores = assessment.advice.recommendation, assessment.scores
    if wants_the_guest(verdict):
        fits = scores.topic_overlap_score >= _FITS_ALREADY
        return advice is Recommendation.DECLINE and not fits and not scores.degraded
    is_decline = verdict.verdict in (Verdict.DECLINE, Verdict.DISCARD)
    return is_decline and advice is Recommendation.BOOK and verdict.reason in (None, DeclineReason.OFF_TOPIC)


def plain_topic(topic: str) -> str:
    """A few words, without the links, markup and punctuation that would be read as more than a subject."""
    without_links = re.sub(r"\S*(?:://|@|www\.)\S*", " ", _SUBJECT_LABEL.sub("", one_line(topic)))
    first_words = re.findall(r"[^\W_]+(?:['’-][^\W_]+)*", without_links)[:_WORDS_OF_A_TOPIC]
    return _LOOSE_END.sub("", " ".join(first_words)[:90])
