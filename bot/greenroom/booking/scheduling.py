"""From an invitation to a recording: each turn is put to a person as a question with its drafts."""

import re
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from greenroom.booking.offers import diary_for, offer_times
from greenroom.cases.changes import ask_a_person
from greenroom.cases.threads import correspondence, last_heard
from greenroom.domain import booking as letters
from greenroom.domain.approval import Actor, Draft, Question, Verdict
from greenroom.domain.case import Case
from greenroom.domain.contacts import is_address
from greenroom.domain.conversation import mentions
from greenroom.domain.drafts import ASK_FOR_TIMES, letter
from greenroom.domain.errors import UserError
from greenroom.domain.itip import Meeting
from greenroom.domain.lifecycle import DECIDABLE, State
from greenroom.domain.policy import Policy
from greenroom.domain.slots import HORIZON, why_not_free
from greenroom.domain.terms import Terms
from greenroom.ledger.books import Books
from greenroom.show.library import signature_of
from greenroom_agents.answers import Answer

_MOST_ATTENDEES = 5
_READINGS = {
    "accepts": "They take {}.",
    "proposes": "They propose {}.",
    "other-times": "They need other times.",
    "withdraws": "They withdraw.",
    "unclear": "Their answer is unclear.",
}
_SETTLED = (State.INVITED, State.BOOKED, State.TAKEN_OVER)


def is_being_scheduled(case: Case, now: datetime) -> bool:
    return case.invited_at is not None and (case.booking.booked is None or case.booking.booked > now)


def ask_about_answer(books: Books, policy: Policy, case: Case, answer: Answer, note: str) -> Case:
    has_a_reading = case.question in (Question.TIME, Question.CANCELLATION) and case.state not in _SETTLED
    if answer.intent == "unclear" and has_a_reading and Verdict.APPROVE in books.drafts.current(case.id):
        note = f"{note} They have written again since, as quoted here. Read that before you answer.".strip()
        return ask_a_person(books, case, "new-mail", new_card=True, note=note)
    when = policy.hours.spell(answer.start) if answer.start else ""
    case = _read_as(case, _READINGS[answer.intent].format(when), answer.explanation)
    if answer.intent == "withdraws":
        return _ask_to_cancel(books, policy, case, letters.WITHDRAWN, "new-mail", None, note)
    start = answer.start if answer.start != case.booking.booked else None
    if start and (problem := _why_not(books, policy, case, start)):
        note, start = f"{note} {problem}".strip(), None
    return _ask_about_time(books, policy, case, start, "new-mail", None, note=note, new_card=True)


def pick_time(books: Books, policy: Policy, case_id: int, start: datetime, actor: Actor) -> Case:
    """The host's own reading of an answer, or their own move. It still needs a ✅ on the text."""
    case = _scheduled(books, case_id)
    if problem := _why_not(books, policy, case, start):
        raise UserError(problem)
    case = _read_as(case, f"You picked {policy.hours.spell(start)}.")
    return _ask_about_time(books, policy, case, start, "time-picked", actor, new_card=case.state in _SETTLED)


def propose_cancelling(books: Books, policy: Policy, case_id: int, actor: Actor) -> Case:
    case = _scheduled(books, case_id)
    case = _read_as(case, "You asked to call it off.")
    return _ask_to_cancel(books, policy, case, letters.CALLED_OFF, "cancelling", actor, "")


def ask_to_nudge(books: Books, policy: Policy, case: Case) -> Case:
    drafts = {Verdict.APPROVE: _letter(books, policy, case, f"{letters.NUDGE}\n\n{ASK_FOR_TIMES}")}
    case = _read_as(
        case, "They have not picked a time.", "Without an answer, the held times are released soon."
    )
    return _ask(books, policy, case, Question.NUDGE, drafts, "nudge-due", None, new_card=True)


def meeting_of(
    books: Books, policy: Policy, case: Case, start: datetime, attendees: tuple[str, ...]
) -> Meeting:
    """As the guest sees it too, so it holds nothing of our judgement."""
    assert case.booking.uid is not None
    show = signature_of(books, policy).name or "Podcast"
    return Meeting(
        uid=case.booking.uid,
        sequence=case.booking.sequence,
        span=policy.booking.span(start),
        summary=f"{show}: recording with {case.title}",
        description=policy.booking.recording_link,
        location=policy.booking.recording_link,
        organizer=policy.author,
        attendees=attendees,
        stamp=books.now,
    )


def _read_as(case: Case, reading: str, remark: str = "") -> Case:
    return replace(case, booking=case.booking.changed(reading=reading, remark=remark))


def _scheduled(books: Books, case_id: int) -> Case:
    case = books.cases.get(case_id)
    if case.invited_at is None or case.state not in DECIDABLE.union(_SETTLED):
        raise UserError(f"Case {case.id} is {case.state}, so there is no recording to set or cancel now.")
    return case


def _why_not(books: Books, policy: Policy, case: Case, start: datetime) -> str | None:
    if start > books.now + HORIZON - timedelta(days=1):
        return f"That time is more than {HORIZON.days // 7} weeks away, further than the calendar is read."
    diary = diary_for(books, case)
    if diary is None:
        return "The calendar cannot be read, so that time is not known to be free."
    return why_not_free(start, policy.booking.availability, diary, books.now, chosen=True)


def _ask_about_time(
    books: Books,
    policy: Policy,
    case: Case,
    start: datetime | None,
    event: str,
    actor: Actor | None,
    **more: Any,
) -> Case:
    drafts = {Verdict.DECLINE: _letter(books, policy, case, f"{letters.OTHER_TIMES}\n\n{ASK_FOR_TIMES}")}
    if start:
        confirming = _letter(books, policy, case, letters.confirmation(start, case.booking, policy.booking))
        also_to = _other_attendees(books, policy, case, confirming.recipient)
        drafts[Verdict.APPROVE] = replace(confirming, terms=Terms(books=start, also_to=also_to))
    return _ask(books, policy, case, Question.TIME, drafts, event, actor, **more)


def _ask_to_cancel(
    books: Books, policy: Policy, case: Case, message: str, event: str, actor: Actor | None, note: str
) -> Case:
    draft = _letter(books, policy, case, f"{message} {letters.CANCELLED}" if case.booking.booked else message)
    also_to = tuple(each for each in case.booking.attendees if each != draft.recipient)
    drafts = {
        Verdict.APPROVE: replace(
            draft, terms=Terms(cancels=True, cancelled_start=case.booking.booked, also_to=also_to)
        )
    }
    return _ask(books, policy, case, Question.CANCELLATION, drafts, event, actor, note=note, new_card=True)


def _ask(
    books: Books,
    policy: Policy,
    case: Case,
    question: Question,
    drafts: dict[Verdict, Draft],
    event: str,
    actor: Actor | None,
    **more: Any,
) -> Case:
    books.drafts.withdraw_all(case.id)
    books.drafts.offer(case.id, drafts | {Verdict.ASK: _letter(books, policy, case, "")})
    returns_to = State.BOOKED if case.booking.booked else State.INVITED
    case = offer_times(books, policy, replace(case, question=question, returns_to=returns_to))
    return ask_a_person(books, case, event, actor, **more)


def _letter(books: Books, policy: Policy, case: Case, message: str) -> Draft:
    """To whoever wrote last, or to the address that the host corrected theirs to."""
    mails = books.mails.of_case(case.id)
    _, mail = correspondence(mails)[-1]
    received_at = last_heard(mails)
    draft = letter(mail, signature_of(books, policy), message)
    ours = [each for each in books.outbox.of_case(case.id) if each.sent_at and each.sent_at > received_at]
    return replace(draft, recipient=ours[-1].recipient) if ours else draft


def _other_attendees(books: Books, policy: Policy, case: Case, recipient: str) -> tuple[str, ...]:
    """Everyone who wrote or was copied in, and the guest if the publicist gave their address."""
    mails = [mail for _, mail in correspondence(books.mails.of_case(case.id))]
    # Whatever the pitch was first addressed to is the show's, even if the settings do not name it.
    ours = {*policy.own_addresses, *mails[0].recipients[:1], recipient}
    given = [
        address.lower().rstrip(".")
        for mail in mails
        for address in re.findall(r"[\w.+-]{1,64}@[\w.-]{1,200}", mail.text)
        if mentions(address.partition("@")[0].replace("_", " "), case.guest_name)
    ]
    copied = [address for mail in mails for address in (mail.sender, *mail.recipients)]
    found = dict.fromkeys([*case.booking.attendees, *given, *copied])
    return tuple(each for each in found if each not in ours and is_address(each))[: _MOST_ATTENDEES - 1]
