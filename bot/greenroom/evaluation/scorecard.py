"""Judgements held against their labels: each step alone, and the whole."""

from collections.abc import Sequence
from dataclasses import dataclass

from greenroom.domain.cases.case import Assessment
from greenroom.domain.cases.conversation import guest_key
from greenroom.domain.policy import Thresholds
from greenroom.evaluation.estimates import Estimate, Forecast, calibration_error, correlation, share
from greenroom.evaluation.labels import Labels
from greenroom_agents.contracts import Kind, Recommendation

Figures = dict[str, Estimate | None]


@dataclass(frozen=True)
class SystemAnswer:
    """What a whole system did with one mail."""

    recommendation: Recommendation | None = None
    """None when it was not taken for a pitch, or could not be judged."""
    confidence: float = 0
    auto_declined: bool = False


ALWAYS_DECLINE = SystemAnswer(Recommendation.DECLINE, 1, auto_declined=True)


@dataclass(frozen=True)
class JudgedExample:
    labels: Labels
    subject: str
    kind: Kind | None
    """None when sorting failed."""
    assessment: Assessment | None
    """Also there for a pitch that was sorted wrongly, so that the later steps are measured alone."""
    call: SystemAnswer
    failure: str = ""


@dataclass(frozen=True)
class Mistake:
    id: str
    subject: str
    step: str
    expected: str
    got: str
    reason: str = ""


def each_step(marked: Sequence[JudgedExample], thresholds: Thresholds) -> Figures:
    pitches = [(each.labels, each.assessment) for each in marked if each.labels.kind is Kind.PITCH]
    judged = [(labels, found) for labels, found in pitches if found]
    explained = [(labels, found) for labels, found in judged if labels.why]
    repeats = [
        (labels, found.scores.redundancy_score > thresholds.max_redundancy) for labels, found in judged
    ]
    return {
        "kind": share(map(_kind_is_right, marked)),
        "guest_name": share(_name_is_right(*each) for each in pitches if each[0].guest_name is not None),
        "topics_found": share(
            bool(found.extraction.topics_pitched) for labels, found in judged if labels.why != "insufficient"
        ),
        "insufficient": share(
            found.extraction.insufficient_pitch == (labels.why == "insufficient")
            for labels, found in explained
        )
        if any(labels.why == "insufficient" for labels, _ in explained)
        else None,
        "overlap_correlation": correlation(
            [
                (found.scores.topic_overlap_score, labels.topic_fit)
                for labels, found in judged
                if labels.topic_fit is not None
            ]
        ),
        "repeats_caught": share(flagged for labels, flagged in repeats if labels.why == "redundant"),
        "good_guests_called_repeats": share(
            flagged for labels, flagged in repeats if labels.decision is Recommendation.BOOK
        ),
        "recommendation": share(
            found is not None and found.advice.recommendation is labels.decision
            for labels, found in pitches
            if labels.decision
        ),
    }


def the_whole(calls: Sequence[tuple[Labels, SystemAnswer]]) -> Figures:
    def auto_declined(decision: Recommendation) -> Estimate | None:
        return share(call.auto_declined for labels, call in calls if labels.decision is decision)

    known = [(labels, call) for labels, call in calls if labels.decision or labels.kind is not Kind.PITCH]
    return {
        "agreement": share(
            call.recommendation is labels.decision for labels, call in calls if labels.decision
        ),
        "good_guests_auto_declined": auto_declined(Recommendation.BOOK),
        "bad_pitches_auto_declined": auto_declined(Recommendation.DECLINE),
        "other_mail_auto_declined": share(
            call.auto_declined for labels, call in calls if labels.kind is not Kind.PITCH
        ),
        "wrong_auto_declines": share(
            labels.decision is not Recommendation.DECLINE for labels, call in known if call.auto_declined
        ),
        "calibration_error": calibration_error(forecasts(calls)),
    }


def forecasts(calls: Sequence[tuple[Labels, SystemAnswer]]) -> list[Forecast]:
    """Leaving it to a person claims nothing, so that has no confidence to check."""
    return [
        (call.confidence, call.recommendation is labels.decision)
        for labels, call in calls
        if labels.decision and call.recommendation in (Recommendation.BOOK, Recommendation.DECLINE)
    ]


def mistakes(marked: Sequence[JudgedExample]) -> list[Mistake]:
    """Wrong auto-declines first, since nobody would have seen those."""
    found = [mistake for each in marked for mistake in _mistakes_in(each)]
    order = ("route", "failure", "recommendation", "kind", "guest_name")
    return sorted(found, key=lambda mistake: order.index(mistake.step))


def _mistakes_in(marked: JudgedExample) -> list[Mistake]:
    labels, assessment, found = marked.labels, marked.assessment, []

    def note(step: str, expected: object, got: object, reason: str = "") -> None:
        found.append(Mistake(labels.id, marked.subject, step, str(expected), str(got), reason))

    if marked.failure:
        note("failure", labels.decision or labels.kind, "no answer", marked.failure)
        return found
    if not _kind_is_right(marked):
        note("kind", labels.kind or "no pitch", marked.kind)
    if assessment is None:
        return found
    advice = assessment.advice
    if marked.call.auto_declined and (
        labels.decision is Recommendation.BOOK or labels.kind is not Kind.PITCH
    ):
        note("route", labels.decision or "no reply", "auto-decline", assessment.main_reason)
    elif labels.decision and advice.recommendation is not labels.decision:
        expected = f"{labels.decision} ({labels.why})" if labels.why else labels.decision
        note(
            "recommendation",
            expected,
            f"{advice.recommendation} {advice.confidence:.0%}",
            assessment.main_reason,
        )
    if labels.kind is Kind.PITCH and labels.guest_name is not None and not _name_is_right(labels, assessment):
        note("guest_name", labels.guest_name or "nobody", assessment.extraction.guest_name or "nobody")
    return found


def _kind_is_right(marked: JudgedExample) -> bool:
    expected = marked.labels.kind
    return marked.kind is expected if expected else marked.kind not in (Kind.PITCH, None)


def _name_is_right(labels: Labels, assessment: Assessment | None) -> bool:
    return assessment is not None and guest_key(assessment.extraction.guest_name) == guest_key(
        labels.guest_name
    )
