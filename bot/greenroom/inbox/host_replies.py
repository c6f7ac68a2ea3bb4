"""Mail that the host wrote in their own client. Where it answers a case, the case stands down."""

from dataclasses import replace

from greenroom.cases.changes import move, void_approval
from greenroom.cases.threads import MEMORY, case_of_thread
from greenroom.domain.case import Case, Role
from greenroom.domain.conversation import guest_key, same_subject, words
from greenroom.domain.lifecycle import DECIDABLE, State
from greenroom.domain.mail import Incoming, Mail
from greenroom.domain.policy import Policy
from greenroom.ledger.books import Books
from greenroom.ledger.tasks import TaskKind

_STANDS_DOWN = DECIDABLE | {
    State.RECEIVED,
    State.DECIDED,
    State.UNCONFIRMED,
    State.RECORDED,
    State.WAITLISTED,
}
_MOST_RECIPIENTS = 20


def note_host_mail(books: Books, incoming: Incoming, policy: Policy) -> None:
    """Only mail that answers a case is kept. Of the rest, just the recipients are remembered."""
    mail = incoming.mail
    if mail is None or mail.automatic or books.mails.with_fingerprint(incoming.fingerprint):
        return
    recipients = [each for each in mail.recipients if each not in policy.own_addresses][:_MOST_RECIPIENTS]
    for recipient in recipients:
        books.contacts.mark_known(recipient)
    case = _case_answered(books, mail, recipients)
    if case is None:
        return
    mail_id = books.mails.add(case.id, incoming, Role.HOST_REPLY)
    books.mails.link(mail_id, mail)
    if case.card_number:
        books.tasks.request(TaskKind.CARD_THREAD, case.id)
    if case.state in _STANDS_DOWN:
        case = void_approval(books, case, "host-replied")
        note = "You answered from your mail client."
        move(books, case, State.TAKEN_OVER, "host-replied", detail={"mail": mail_id}, note=note)
    else:
        # They are in touch, so a nudge from us would be out of place.
        books.cases.save(replace(case, booking=case.booking.changed(nudged=True)))
        books.audit.record(case.id, "host-replied", mail=mail_id)


def _case_answered(books: Books, mail: Mail, recipients: list[str]) -> Case | None:
    # A forward to a colleague is in the thread too, so the recipient has to be a correspondent.
    if case := case_of_thread(books, mail):
        correspondents = {each.mail.sender for each in books.mails.of_case(case.id) if each.mail}
        if correspondents.intersection(recipients):
            return case
    said = f" {' '.join(words(f'{mail.subject} {mail.text}'))} "
    for recipient in recipients:
        for case in books.cases.from_sender(recipient, books.now - MEMORY):
            names_the_guest = case.guest_name and f" {guest_key(case.guest_name)} " in said
            if names_the_guest or same_subject(case.subject, mail.subject):
                return case
    return None
