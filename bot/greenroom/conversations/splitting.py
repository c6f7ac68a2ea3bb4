"""Giving a guest or a request a case of its own."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from greenroom.cases.changing.approvals import resume_waiting_reply
from greenroom.cases.changing.changes import amend, ask_a_person
from greenroom.cases.changing.people import open_case
from greenroom.cases.tasks import CaseTask
from greenroom.domain.cases.case import Case, Role
from greenroom.domain.cases.lifecycle import State
from greenroom.domain.cases.people import PersonRole, bears_name
from greenroom.domain.policy import Policy
from greenroom.ledger.books import Books
from greenroom.ledger.casework.mails import StoredMail
from greenroom_agents.contracts import Kind


def move_to_new_case(
    books: Books, policy: Policy, case: Case, stored: StoredMail, note: str, *, by_host: bool = False
) -> Case:
    new = _open(books, policy, case, stored, in_mailbox=stored.uid is not None, note=note)
    books.mails.assign(stored.id, new.id, Role.OPENING, placed=by_host, reading=None)
    if case.state is State.HELD:
        ask_a_person(books, case, "new-mail", note=f"The sender wrote again in this thread (case {new.id}).")
    else:
        resume_waiting_reply(books, case)
    return new


def copy_to_new_case(
    books: Books, policy: Policy, case: Case, stored: StoredMail, excerpt: str | None, **more: Any
) -> Case:
    new = _open(books, policy, case, stored, **more)
    books.mails.copy(stored, new.id, Role.OPENING, excerpt=excerpt)
    return new


def for_guest(name: str) -> dict[str, Any]:
    return {"kind": Kind.PITCH, "guest_name": name, "name_is_fixed": True}


def split_roster(
    books: Books, policy: Policy, case: Case, stored: StoredMail, parts: Mapping[str, str], *, nominated: bool
) -> None:
    """`parts` has each guest's words. The case keeps the first, and each is then judged on their own."""
    (name, words), *others = parts.items()
    books.mails.assign(stored.id, case.id, Role.OPENING, excerpt=words)
    roster = [amend(books, case, roster=case.id, **for_guest(name))]
    roster += [
        copy_to_new_case(books, policy, case, stored, words, roster=case.id, **for_guest(name))
        for name, words in others
    ]
    for each in roster:
        if sender := books.people.of(each).get(each.sender):
            role = PersonRole.NOMINATOR if nominated else PersonRole.REPRESENTATIVE
            is_the_guest = bears_name(sender.name, each.guest_name)
            books.people.save(replace(sender, role=PersonRole.GUEST if is_the_guest else role))


def _open(books: Books, policy: Policy, case: Case, stored: StoredMail, **more: Any) -> Case:
    assert stored.mail is not None
    new = open_case(books, policy, stored.mail, State.RECEIVED, **more)
    books.audit.record(new.id, "received", mail=stored.id, from_case=case.id)
    books.audit.record(case.id, "split", into=new.id)
    books.tasks.request(CaseTask.TRIAGE, new.id, urgent=True)
    return new
