"""Mail that cannot be read. It gets a case, and the host is told if somebody may be waiting for it."""

from greenroom.cases.changing.ignoring import why_ignored
from greenroom.cases.threads import MEMORY, cases_of_thread, expects_an_answer
from greenroom.domain.cases.case import Case
from greenroom.domain.cases.contacts import Standing
from greenroom.domain.cases.lifecycle import State
from greenroom.domain.mail import Incoming, Mail
from greenroom.domain.policy import Policy
from greenroom.ledger.books import Books
from greenroom.runtime.notices import raise_notice


def open_refused(books: Books, incoming: Incoming, policy: Policy) -> Case:
    mail = incoming.heading or Mail(author="", sender="")
    case = books.cases.open(
        State.REFUSED, mail.sender, mail.sender_name, incoming.source, note=incoming.refusal or ""
    )
    if not mail.sender:
        return case
    theirs = books.cases.where_has_a_say(mail.sender, books.now - MEMORY)
    related = cases_of_thread(books, mail) or list(filter(expects_an_answer, theirs))
    standing = books.contacts.standing(mail.sender)
    is_known = standing not in (None, Standing.BLOCKED) and not why_ignored(mail, policy.own_addresses)
    if related or is_known:
        text = f"A mail from {mail.sender} could not be read, so read it in your mail client. {case.note}"
        raise_notice(books, f"refused:{case.id}", text, [each.id for each in related] or [case.id])
    return case
