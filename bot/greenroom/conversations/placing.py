"""Which guest a later mail is about. An agency may answer for one client in another's thread, or for several."""

from collections.abc import Sequence
from dataclasses import dataclass

from greenroom.cases.changing.approvals import resume_waiting_reply
from greenroom.cases.changing.changes import amend
from greenroom.cases.tasks import CaseTask
from greenroom.cases.threads import MEMORY, cases_of_thread, expects_an_answer
from greenroom.domain.cases.case import Case, Role
from greenroom.domain.cases.conversation import guest_key, has_reply_prefix, same_subject
from greenroom.domain.cases.lifecycle import State
from greenroom.domain.cases.people import bears_name
from greenroom.ledger.books import Books
from greenroom.ledger.casework.mails import StoredMail
from greenroom_agents.acts import ABOUT_THE_RECORDING, Act, Reading
from greenroom_agents.contracts import Kind
from greenroom_agents.reading.mentions import mentions, unknown_subjects
from greenroom_agents.reading.passages import passages_about

_COMMITS = ABOUT_THE_RECORDING | {Act.RETRACTS}


@dataclass(frozen=True)
class Division:
    likely: list[Case]
    """Those whom words without a name may be about."""
    unnamed: str
    named: list[tuple[Case, str]]


def divide(books: Books, case: Case, stored: StoredMail, host: str) -> Division | None:
    """None when all of it is about this case."""
    mail = stored.said
    if stored.placed or mail.calendar or case.kind is not Kind.PITCH:
        return None
    thread = cases_of_thread(books, mail, stored.id)
    theirs = [
        each for each in books.cases.where_has_a_say(mail.sender, books.now - MEMORY) if _is_a_guests(each)
    ]
    # Where two share a name, the one in this thread is meant, or else the one who was invited.
    ranked = [*filter(_is_a_guests, thread), *filter(expects_an_answer, theirs), case, *theirs]
    by_name = {guest_key(each.guest_name): each for each in reversed(ranked) if each.guest_name}
    if not any(each.id != case.id for each in by_name.values()):
        return None

    same_thread = [
        each for each in theirs if has_reply_prefix(mail.subject) and same_subject(each.subject, mail.subject)
    ]
    likely = thread or same_thread or [each for each in theirs if expects_an_answer(each)] or [case]
    likely = [each for each in likely if each.id in {own.id for own in theirs}] or likely
    likely = [each for each in likely if bears_name(mail.sender_name, each.guest_name)] or likely
    likely = [each for each in likely if expects_an_answer(each)] or likely

    guests = {each.guest_name or "": each for each in by_name.values()}
    found = passages_about(mail.text, list(guests), [host, mail.sender_name])
    named = [(guests[name], words) for name, words in found.about.items()]
    if [each.id for each in likely] == [case.id] and {each.id for each, _ in named} <= {case.id}:
        return None
    return Division(likely, found.lead if named else mail.text, named)


def place(books: Books, case: Case, stored: StoredMail, division: Division, unnamed: Reading | None) -> None:
    """`unnamed` is how the words without a name read. If they commit someone, it is not guessed whom."""
    shares = {each.id: words for each, words in division.named}
    default = next((each for each in division.likely if each.id == case.id), division.likely[0])
    first = division.named[0][0] if division.named else default
    rivals = list({each.id: each for each in (*division.likely, first)}.values())
    commits = unnamed is not None and bool(
        _COMMITS.intersection(unnamed.acts) or not (unnamed.acts or shares)
    )
    in_doubt = commits and len(rivals) > 1
    owner = default if in_doubt else first
    shares[owner.id] = "\n\n".join(filter(None, [division.unnamed, shares.get(owner.id)]))

    targets = sorted(shares, key=lambda case_id: case_id != case.id)
    for case_id in targets:
        excerpt = shares[case_id] if len(shares) > 1 else None
        reading = _doubt(rivals) if in_doubt and case_id == owner.id else None
        if case_id == targets[0]:
            books.mails.assign(stored.id, case_id, Role.UNREAD, placed=True, excerpt=excerpt, reading=reading)
        else:
            books.mails.copy(stored, case_id, Role.UNREAD, excerpt=excerpt, reading=reading)
        if case_id != case.id:
            target = books.cases.get(case_id)
            amend(books, target, in_mailbox=target.in_mailbox or case.in_mailbox)
            books.audit.record(case_id, "mail-joined", from_case=case.id)
            books.tasks.request(CaseTask.TRIAGE, case_id, urgent=True)
    if case.id not in shares:
        books.audit.record(case.id, "mail-moved", mail=stored.id, into=targets[0])
        resume_waiting_reply(books, books.cases.get(case.id))


def doubt_about_whom(books: Books, case: Case, stored: StoredMail, host: str) -> Reading | None:
    """Its writer has other guests waiting, and these words may be about one of them."""
    mail = stored.said
    theirs = books.cases.where_has_a_say(mail.sender, books.now - MEMORY)
    with_a_share = books.mails.cases_sharing(stored)
    others = [each for each in filter(expects_an_answer, theirs) if each.id not in with_a_share]
    if not (others and case.guest_name):
        return None
    bystanders = [host, mail.sender_name, *(each.name for each in books.people.of(case).people)]
    guests = [case.guest_name, *(each.guest_name for each in others if each.guest_name)]
    named = {each.guest for each in mentions(mail.text, guests, bystanders)}
    if rivals := [each for each in others if each.guest_name in named - {case.guest_name}]:
        return _doubt([case, *rivals])
    speaks_of_another = not named and unknown_subjects(mail.text, [*guests, *bystanders])
    return _doubt([case, *others]) if speaks_of_another else None


def _is_a_guests(case: Case) -> bool:
    return case.kind is Kind.PITCH and case.state is not State.IGNORED


def _doubt(rivals: Sequence[Case]) -> Reading:
    names = " or ".join(f"{each.title} (case {each.id})" for each in rivals)
    return Reading(explanation=f"They do not say whom they mean: {names}.")
