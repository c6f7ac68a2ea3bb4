"""Asks a model for the recommendation and both replies."""

from greenroom_agents import drafts
from greenroom_agents.contracts import (
    Decision,
    Extraction,
    PitchInput,
    RecentGuest,
    Recommendation,
    Scores,
    Show,
)
from greenroom_agents.history.model import opinion_of
from greenroom_agents.history.opinion import Opinion, Precedent
from greenroom_agents.history.wording import likeness_reason, record_reason
from greenroom_agents.matching.episodes import likenesses, recent_guests
from greenroom_agents.matching.gist import gist_of
from greenroom_agents.matching.space import Space, Spaces
from greenroom_agents.matching.taste import taste_of
from greenroom_agents.ports import Meter
from greenroom_agents.reading.framing import unframed
from greenroom_agents.reading.letter import read_letter
from greenroom_agents.reading.words import shorten
from greenroom_agents.remote.answers import SynthesizerAnswer
from greenroom_agents.remote.prompting import (
    compose,
    episodes_text,
    listed,
    mail_text,
    preferences_text,
    show_text,
)
from greenroom_agents.remote.server import ModelServer
from greenroom_agents.remote.vetting import fit_to_send


class RemoteSynthesizer:
    def __init__(self, server: ModelServer, spaces: Spaces) -> None:
        self._server = server
        self._spaces = spaces

    def decide(
        self, pitch: PitchInput, extraction: Extraction, scores: Scores, show: Show, meter: Meter
    ) -> Decision:
        if extraction.insufficient_pitch:
            return drafts.insufficient(extraction)

        def nearest(space: Space) -> tuple[list[RecentGuest], Opinion]:
            gist = gist_of(pitch, extraction, show, space)
            episodes = likenesses(gist, recent_guests(show), taste_of(show, space), space)
            return [e.episode for e in episodes[:6]], opinion_of(pitch, gist, show, space)

        (episodes, opinion), _ = self._spaces.run_or_use_words(nearest, meter)
        trusted = {
            "The show": show_text(show),
            "The host's preferences": preferences_text(show),
            "Scores, from 0 to 1": _scores_text(scores),
            "The sender's record": record_reason(opinion.record) if opinion.record.total else "",
        }
        material = (
            episodes_text("Nearest recent episodes", episodes),
            listed("Recent guests that it may repeat", scores.conflicting_recent_guests),
            listed("The host's verdicts on similar pitches", map(_precedent_text, opinion.precedents)),
            listed(
                f"Topics found for the guest, {extraction.guest_name or 'unnamed'}", extraction.topics_pitched
            ),
            f"The mail:\n{mail_text(pitch, 6000)}",
        )
        answer = self._server.ask(
            *compose("synthesizer", trusted, "\n\n".join(material)), SynthesizerAnswer, meter
        )
        return _with_the_past(_decision(answer, pitch, extraction, show), opinion)


def _decision(answer: SynthesizerAnswer, pitch: PitchInput, extraction: Extraction, show: Show) -> Decision:
    def usable(draft: str) -> bool:
        return not extraction.addresses_screener and fit_to_send(draft, pitch, show)

    decision = Decision(
        reasoning=answer.reasoning,
        recommendation=Recommendation(answer.recommendation),
        confidence=answer.confidence,
        main_reason=answer.main_reason,
        invitation=answer.invitation if usable(answer.invitation) else drafts.INVITATION,
        decline=answer.decline if usable(answer.decline) else drafts.decline(extraction),
    )
    if extraction.addresses_screener and decision.recommendation is Recommendation.BOOK:
        # There is no telling whether the model was persuaded or obeyed.
        doubt = {"recommendation": Recommendation.HUMAN_REVIEW, "confidence": 0.5}
        return decision.model_copy(update={**doubt, "main_reason": drafts.ADDRESSES_SCREENER})
    return decision


def _with_the_past(decision: Decision, opinion: Opinion) -> Decision:
    """Names the past pitches that bear the decision out. One that they speak against is left to a person."""
    books, declines = (
        decision.recommendation is each for each in (Recommendation.BOOK, Recommendation.DECLINE)
    )
    if declines and opinion.speaks_for_it:
        return decision.model_copy(update={"confidence": min(decision.confidence, drafts.NEEDS_A_PERSON)})
    similar = opinion.bears_out(invited=books) if books or declines else ()
    if not similar:
        return decision
    reasoning = f"{decision.reasoning} {likeness_reason(similar)}"
    return decision.model_copy(
        update={"reasoning": reasoning, "similar_pitches": tuple(p.id for p in similar)}
    )


def _precedent_text(precedent: Precedent) -> str:
    """Without its people's names, which the model could repeat in text that is stored."""
    past = precedent.pitch
    letter = read_letter(past.mail)
    said = unframed(f"{letter.subject}. {letter.prose}"[:600], (past.guest_name or "", past.sender_name), "")
    reason = f" (because: {shorten(past.reason, 40)})" if past.reason else ""
    return f"{past.outcome.capitalize()}: {shorten(said, 240)}{reason}"


def _scores_text(scores: Scores) -> str:
    return (
        f"Overlap with the host's topics: {scores.topic_overlap_score:.2f} (under 0.3 is poor)\n"
        f"Redundancy with a recent episode: {scores.redundancy_score:.2f} (over 0.7 is a repeat)\n"
        f"Freshness over the past year: {scores.freshness_score:.2f} (0 is worn out)"
    )
