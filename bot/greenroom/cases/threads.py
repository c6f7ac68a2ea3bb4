"""One case per guest: finding the case that a mail belongs to."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from greenroom.cases.changes import amend, move
from greenroom.domain.approval import Question
from greenroom.domain.case import Case, Role
from greenroom.domain.conversation import has_reply_prefix, is_bare_nudge, mentions, same_guest, same_subject
from greenroom.domain.lifecycle import DECIDABLE, State
from greenroom.domain.mail import Mail
from greenroom.ledger.books import Books
from greenroom.ledger.mails import StoredMail
from greenroom.ledger.tasks import TaskKind
from greenroom_agents.contracts import Extraction, Kind

MEMORY = timedelta(days=180)
"""After this long, the same guest from the same sender is a new pitch."""
_OPEN = DECIDABLE | {State.RECEIVED, State.DECIDED, State.REFUNDING}
_EXPECTS_AN_ANSWER = (State.INVITED, State.ASKED, State.BOOKED)


def case_of_thread(books: Books, mail: Mail) -> Case | None:
    """By headers. The mail that is directly answered outranks the rest of the thread."""
    related = books.mails.in_thread_with(mail)
    by_message_id = {each.mail.message_id: each for each in reversed(related) if each.mail}
    own = {
        each.mail.message_id: each
        for each in reversed(related)
        if each.mail and each.mail.sender == mail.sender
    }
    ours = books.outbox.with_message_id(mail.references)
    for reference in reversed(mail.references):
        if ours and ours.message_id == reference:
            return books.cases.get(ours.case_id)
        if parent := own.get(reference) or by_message_id.get(reference):
            return books.cases.get(parent.case_id)
    # Replies from different people to one newsletter share a reference and nothing else.
    sibling = next(iter(own.values()), None)
    return books.cases.get(sibling.case_id) if sibling else None


def other_cases_of_sender(books: Books, case: Case) -> list[Case]:
    """Those that they opened, and any in which they are the guest who was invited through someone else."""
    found = books.cases.from_sender(case.sender, books.now - MEMORY) if case.sender else []
    as_guest = books.cases.about_guest(case.sender_name, other_than=case.sender, since=books.now - MEMORY)
    # Two pitches of one guest are merged in whichever order they are judged; other mail only follows up.
    theirs = [each for each in found if each.id < case.id or (each.id > case.id and each.kind is Kind.PITCH)]
    return [*theirs, *(each for each in as_guest if each.invited_at)]


def stands_alone(mail: Mail, extraction: Extraction | None) -> bool:
    """Whether the mail names its own guest, or else leans on an earlier mail."""
    return bool(extraction and extraction.guest_name) and not is_bare_nudge(mail.text, "", [mail.sender_name])


def case_continued(
    mail: Mail, kind: Kind, extraction: Extraction | None, others: Sequence[Case]
) -> Case | None:
    """By sender and guest, for when an agency starts a new thread. `others` are newest first."""
    pitches = [case for case in others if case.kind is Kind.PITCH and case.state is not State.IGNORED]
    if extraction and stands_alone(mail, extraction):
        return next((case for case in pitches if same_guest(case.guest_name, extraction.guest_name)), None)
    # Whatever a member writes while their refund is open may take the request back.
    refunds = [case for case in others if case.question is Question.REFUND and case.state in _OPEN]
    answered = [case for case in others if case.question is Question.DESK and _answers(mail, case)]
    if refunds or answered or kind in (Kind.REFUND, Kind.BUG, Kind.SPONSOR):
        return next(iter([*refunds, *answered]), None)
    text = f"{mail.subject}\n{mail.text}"
    named = [case for case in pitches if mentions(text, case.guest_name)]
    replied_to = [case for case in pitches if _answers(mail, case)]
    awaited = [
        case for case in pitches if case.state in _EXPECTS_AN_ANSWER or case.returns_to in _EXPECTS_AN_ANSWER
    ]
    nudged = pitches if is_bare_nudge(mail.text, "", [mail.sender_name]) else []
    return next(iter([*replied_to, *named, *awaited, *nudged]), None)


def _answers(mail: Mail, case: Case) -> bool:
    return has_reply_prefix(mail.subject) and same_subject(case.subject, mail.subject)


def merge(books: Books, case: Case, into: Case) -> None:
    for stored in books.mails.of_case(case.id):
        books.mails.assign(stored.id, into.id, Role.UNREAD)
    note = f"Its mail joined case {into.id}."
    move(books, case, State.MERGED, "merged", detail={"into": into.id}, merged_into=into.id, note=note)
    amend(books, into, in_mailbox=into.in_mailbox or case.in_mailbox)
    books.audit.record(into.id, "mail-joined", from_case=case.id)
    books.tasks.request(TaskKind.TRIAGE, into.id, urgent=True)


def last_heard(mails: Sequence[StoredMail]) -> datetime:
    """When the last mail of the correspondence arrived."""
    mail_id, _ = correspondence(mails)[-1]
    return next(each.received_at for each in mails if each.id == mail_id)


def correspondence(mails: Sequence[StoredMail]) -> list[tuple[int, Mail]]:
    """The sender's mails that say something, with their ids, oldest first."""
    return [(each.id, each.mail) for each in mails if each.mail and each.role in (Role.OPENING, Role.REPLY)]
