"""What a later mail does to its case: nothing if it is a nudge, and otherwise a person looks again."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import tzinfo

from greenroom.booking.scheduling import ask_about_answer, is_being_scheduled
from greenroom.cases.approvals import resume_waiting_reply
from greenroom.cases.changes import amend, ask_a_person, move, void_approval
from greenroom.cases.threads import correspondence
from greenroom.domain.approval import Question, Verdict
from greenroom.domain.case import Case, Role
from greenroom.domain.conversation import is_bare_nudge, mentions, same_guest
from greenroom.domain.drafts import letter
from greenroom.domain.lifecycle import ANSWERED, State
from greenroom.domain.mail import Mail
from greenroom.domain.policy import Policy
from greenroom.domain.windows import DAY_NAMES
from greenroom.ledger.books import Books
from greenroom.ledger.mails import StoredMail
from greenroom.ledger.tasks import TaskKind
from greenroom.runtime.notices import raise_notice
from greenroom.show.library import signature_of
from greenroom_agents.answers import Answer
from greenroom_agents.contracts import Extraction, Show

_PAST_JUDGING = (State.INVITED, State.BOOKED, State.CANCELLED, State.TAKEN_OVER, State.REFUNDED)
_UNREAD_ANSWER = Answer(intent="unclear", explanation="It could not be read automatically.")


def adds_nothing(case: Case, mails: Sequence[StoredMail], mail: Mail, zone: tzinfo) -> bool:
    earlier = [each for _, each in correspondence(mails)]
    seen = {attachment for each in earlier for attachment in each.attachments}
    names = [case.guest_name or "", case.sender_name, mail.sender_name]
    said = mail.text
    if booked := case.booking.booked:
        # Any other day would be news.
        day = DAY_NAMES[booked.astimezone(zone).weekday()]
        said = re.sub(
            rf"(?i)\b(?:see you (?:then|there|soon|(?:on )?{day})|looking forward to it)\b(?=[.!]|$)",
            "",
            said,
        )
    text = "\n".join(each.text for each in earlier)
    awaited = case.invited_at is not None or case.state in (State.ASKED, State.ANSWERED, State.REFUNDED)
    return seen.issuperset(mail.attachments) and is_bare_nudge(said, text, names, answer_awaited=awaited)


def offers_another_guest(case: Case, mail: Mail, extraction: Extraction, show: Show) -> bool:
    name = extraction.guest_name
    is_someone_new = name and not any(same_guest(name, known) for known in (mail.sender_name, show.host))
    is_a_pitch = extraction.topics_pitched and extraction.claimed_expertise
    return bool(is_someone_new and is_a_pitch) and not mentions(mail.text, case.guest_name)


def file_nudge(books: Books, case: Case, stored: StoredMail) -> None:
    case = _file(books, case, stored, Role.NUDGE)
    books.audit.record(case.id, "nudged", mail=stored.id)


def split_off(books: Books, case: Case, stored: StoredMail) -> None:
    assert stored.mail is not None
    mail = stored.mail
    new = books.cases.open(
        State.RECEIVED,
        mail.sender,
        mail.sender_name,
        mail.subject,
        in_mailbox=stored.uid is not None,
        note=f"Offered in the thread of case {case.id}.",
    )
    books.mails.assign(stored.id, new.id, Role.OPENING)
    books.audit.record(new.id, "received", mail=stored.id, from_case=case.id)
    books.audit.record(case.id, "split", into=new.id)
    books.tasks.request(TaskKind.TRIAGE, new.id, urgent=True)
    if case.state is State.INVITED:
        text = f"The mail of case {new.id} came in the thread of case {case.id}, and may also answer your invitation."
        raise_notice(books, f"split:{new.id}", text, [case.id, new.id])
    elif case.state is State.HELD:
        ask_a_person(books, case, "new-mail", note=f"The sender wrote again in this thread (case {new.id}).")


def reopen(
    books: Books, policy: Policy, case: Case, stored: StoredMail, answer: Answer | None, note: str = ""
) -> Case:
    """`answer` is how the mail reads as a guest's answer to an invitation."""
    assert stored.mail is not None
    case = _file(books, case, stored, Role.REPLY)
    who = "They" if stored.mail.sender == case.sender else stored.mail.sender
    stranger = "" if stored.mail.sender == case.sender else f"{who} replied."
    if is_being_scheduled(case, books.now):
        return ask_about_answer(books, policy, case, answer or _UNREAD_ANSWER, f"{stranger} {note}".strip())
    if case.question is Question.CONFIRMATION and case.state not in _PAST_JUDGING:
        return ask_a_person(
            books, case, "new-mail", new_card=True, note=f"{who} wrote again; see the thread."
        )
    if case.state in _PAST_JUDGING or (case.question is Question.REPLY and case.returns_to in _PAST_JUDGING):
        books.drafts.withdraw_all(case.id)
        books.drafts.offer(case.id, {Verdict.ASK: letter(stored.mail, signature_of(books, policy), "")})
        returns_to = case.state if case.state in _PAST_JUDGING else case.returns_to
        case = replace(case, question=Question.REPLY, returns_to=returns_to)
        return ask_a_person(books, case, "new-mail", new_card=True, note=stranger)
    if case.state in ANSWERED:
        books.drafts.withdraw_all(case.id)
    note = {
        State.DECLINED: f"{who} wrote again after the decline.",
        State.ASKED: f"{who} answered your question.",
        State.DECIDED: f"{who} wrote again before your verdict was carried out, so it was taken back.",
    }.get(case.state, f"{who} wrote again.")
    return move(books, void_approval(books, case, "new-mail"), State.RECEIVED, "new-mail", note=note)


def _file(books: Books, case: Case, stored: StoredMail, role: Role) -> Case:
    assert stored.mail is not None
    books.mails.assign(stored.id, case.id, role)
    if case.card_number:
        books.tasks.request(TaskKind.CARD_THREAD, case.id)
    resume_waiting_reply(books, case)
    return amend(books, case)
