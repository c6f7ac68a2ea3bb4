"""What a person needs in order to judge a case, in the words that Slack and the terminal share."""

from greenroom.cases.dossier import Dossier
from greenroom.domain.approval import Question, Verdict
from greenroom.domain.case import Assessment, Case
from greenroom.domain.doubts import Doubt
from greenroom.domain.hours import Hours
from greenroom.domain.lifecycle import DECIDABLE
from greenroom.domain.mode import Mode
from greenroom.domain.routing import MEANINGS
from greenroom_agents.contracts import Kind, Recommendation

ADVICE = {
    Recommendation.BOOK: "invite",
    Recommendation.DECLINE: "decline",
    Recommendation.HUMAN_REVIEW: "your call",
}
_HEADINGS = {
    Question.PITCH: "{}",
    Question.REPLY: "{}: a reply",
    Question.TIME: "{}: the recording time",
    Question.NUDGE: "{}: no answer yet",
    Question.CANCELLATION: "{}: calling it off",
    Question.REFUND: "Refund request: {}",
    Question.CONFIRMATION: "Refund made, not yet confirmed: {}",
}
_DESK_HEADINGS = {Kind.SPONSOR: "💰 Sponsor: {}", Kind.BUG: "Bug report: {}", Kind.LISTENER: "Listener: {}"}
_REFUND_OUTCOMES = {
    "eligible": "Within your policy.",
    "ineligible": "Outside your policy.",
    "already-refunded": "Already refunded.",
    "needs-a-person": "Your call.",
}
# The card says these in other words, or they are no warning.
_SAID_ELSEWHERE = (Doubt.ASKED_FOR, Doubt.SEVERAL_GUESTS, Doubt.WANTED_ELSEWHERE, Doubt.INDIRECT_SENDER)


def heading_of(case: Case) -> str:
    at_a_desk = _DESK_HEADINGS.get(case.kind or Kind.OTHER, "Mail from {}")
    return _HEADINGS.get(case.question, at_a_desk).format(case.title)


def advice_of(assessment: Assessment) -> str:
    advice = assessment.advice
    sure = "" if advice.recommendation is Recommendation.HUMAN_REVIEW else f" ({advice.confidence:.0%} sure)"
    return ADVICE[advice.recommendation] + sure


def finding_of(case: Case) -> tuple[str, str] | None:
    """What we make of it, and the one reason."""
    if case.question is Question.PITCH and case.assessment:
        return f"Advice: {advice_of(case.assessment)}.", case.assessment.main_reason
    if case.question is Question.REFUND and case.validation:
        return _REFUND_OUTCOMES[case.validation.outcome], case.validation.reason
    if case.question in (Question.TIME, Question.NUDGE, Question.CANCELLATION):
        return case.booking.reading, case.booking.remark
    return None


def effect_of(dossier: Dossier, verdict: Verdict, hours: Hours) -> str:
    """All that an answer does, to stand above the text that it sends."""
    draft = dossier.drafts[verdict]
    terms = draft.terms
    steps = []
    if terms and terms.refund:
        steps.append(("refund", f"{terms.refund.spelled} of {terms.refund.charge_id}"))
    if terms and terms.books:
        steps.append(("book", hours.spell(terms.books)))
    if terms and terms.cancelled_start:
        steps.append(("cancel", hours.spell(terms.cancelled_start)))
    to = ", ".join(draft.recipients) if draft.recipient else "(no address)"
    steps.append(("send", f"this {dossier.choices[verdict].reply} to {to}"))
    if dossier.mode is Mode.SHADOW:
        return "would " + " and ".join(f"{verb} {what}" for verb, what in steps)
    return " and ".join(f"{verb}s {what}" for verb, what in steps)


def scores_of(assessment: Assessment) -> str:
    scores = assessment.scores
    return (
        f"Topic overlap {scores.topic_overlap_score:.2f} · Redundancy {scores.redundancy_score:.2f}"
        f" · Freshness {scores.freshness_score:.2f}"
    )


def warnings_of(dossier: Dossier) -> list[str]:
    case, mail = dossier.case, dossier.latest_mail
    warnings = [case.note] if case.note else []
    if mail and mail.sender != mail.author:
        warnings.append(
            f"The mail came from {mail.author or 'no address'}, and names {mail.sender or 'none'} to answer."
        )
    if case.booking.calendar_unread and case.question in (Question.PITCH, Question.TIME, Question.NUDGE):
        warnings.append("Your calendar could not be read, so no times are offered.")
    if case.assessment is None or case.question is not Question.PITCH:
        return [*warnings, Doubt.DMARC_FAILED.meaning] if mail and mail.dmarc_failed else warnings
    if others := case.assessment.extraction.other_guests:
        warnings.append(f"The mail also offers {', '.join(others)}.")
    warnings += [
        f"Also pitched by {other.sender} (case {other.id}, {other.state})." for other in dossier.also_pitched
    ]
    warnings += [doubt.meaning for doubt in case.assessment.doubts if doubt not in _SAID_ELSEWHERE]
    return [*warnings, *case.assessment.tells]


def sender_of(dossier: Dossier) -> str:
    case, record = dossier.case, dossier.record
    parts = [
        f"From {case.sender_name} ({case.sender})"
        if case.sender_name
        else f"From {case.sender or 'no address'}"
    ]
    if case.question is Question.PITCH and case.kind is Kind.PITCH:
        parts.append(f"{record.invited} of {record.pitched} invited" if record.pitched else "first pitch")
    if dossier.nudges:
        parts.append("nudged once" if dossier.nudges == 1 else f"nudged {dossier.nudges} times")
    return " · ".join(parts)


def details_of(case: Case, hours: Hours) -> dict[str, str]:
    assessment, booking = case.assessment, case.booking
    if assessment is None or case.question is not Question.PITCH:
        details = {
            "Booked for": hours.spell(booking.booked) if booking.booked else "",
            "You offered": "" if booking.booked else ", ".join(map(hours.spell, booking.offered)),
        }
    else:
        none_free = "" if booking.calendar_unread else "none in sight; consider the waitlist"
        next_free = hours.spell(booking.next_free) if booking.next_free else none_free
        details = {
            "Background": "; ".join(assessment.extraction.claimed_expertise),
            "Matches your preferences": "; ".join(assessment.scores.matched_preferences),
            "Close to recent guests": ", ".join(assessment.scores.conflicting_recent_guests),
            "Reasoning": assessment.decision.reasoning,
            "Next free slot": next_free if case.state in DECIDABLE else "",
            "Why you see it": MEANINGS["spot-check"] if assessment.routing.rules[0] == "spot-check" else "",
        }
    return {label: text for label, text in details.items() if text}
