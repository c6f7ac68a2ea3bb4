"""Sorts past mail into threads, in whatever order it was imported. Pure."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from greenroom.domain.cases.conversation import base_subject, guest_key, same_guest
from greenroom.domain.records.past_mail import Mark, PastMail
from greenroom_agents.contracts import Kind

_REPLY_WITHIN = timedelta(days=180)
_NUDGE_WITHIN = timedelta(days=45)
# Some senders give every mail the same Message-ID.
_MOST_WITH_ONE_ID = 200


@dataclass(eq=False, slots=True)
class Thread:
    mails: list[PastMail] = field(default_factory=list)
    """The one that opens it first, and each after the one that it answers."""
    is_answered: bool = False

    @property
    def opening(self) -> PastMail:
        return self.mails[0]


def into_threads(mails: Iterable[PastMail], own_addresses: frozenset[str]) -> list[Thread]:
    """Oldest first."""
    ordered = sorted(
        mails, key=lambda each: (each.at, each.sender in own_addresses, each.is_a_reply, each.id)
    )
    threader = _Threader(ordered, own_addresses)
    for mail in ordered:
        threader.place_with_ancestors(mail)
    return threader.threads


class _Threader:
    def __init__(self, mails: Sequence[PastMail], own_addresses: frozenset[str]) -> None:
        self.threads: list[Thread] = []
        self._own = own_addresses
        self._with_link: dict[str, list[PastMail]] = defaultdict(list)
        for mail in mails:
            if mail.link:
                self._with_link[mail.link].append(mail)
        self._of_mail: dict[int, Thread] = {}
        self._of_missing_mail: dict[str, Thread] = {}
        # Each is by the correspondent's address, since a name or a subject alone says nothing of who wrote.
        self._by_subject: dict[tuple[str, str], Thread] = {}
        self._by_guest: dict[tuple[str, str], Thread] = {}
        self._latest_of: dict[str, Thread] = {}

    def place_with_ancestors(self, mail: PastMail) -> None:
        """A wrong clock can date a reply before the mail that it answers."""
        line: dict[int, PastMail] = {}
        step: PastMail | None = mail
        while step and step.id not in self._of_mail and step.id not in line:
            line[step.id] = step
            step = self._parent(step)
        for each in reversed(line.values()):
            self._place(each)

    def _place(self, mail: PastMail) -> None:
        thread = self._by_headers(mail) or self._by_words(mail)
        if thread is None or self._offers_another_guest(mail, thread):
            self.threads.append(thread := Thread())
        thread.mails.append(mail)
        self._of_mail[mail.id] = thread
        for link in mail.refers_to:
            if link not in self._with_link:
                self._of_missing_mail[link] = thread
        by_host = mail.sender in self._own
        thread.is_answered |= by_host and thread.opening.sender in mail.recipients
        for address in self._correspondents(mail):
            self._by_subject[address, _subject_key(mail)] = thread
        if not by_host and mail.sender:
            if mail.guest_name:
                self._by_guest[mail.sender, guest_key(mail.guest_name)] = thread
            if mail is thread.opening:
                self._latest_of[mail.sender] = thread

    def _parent(self, mail: PastMail) -> PastMail | None:
        for link in reversed(mail.refers_to):
            found = self._with_link.get(link, ())
            if len(found) > 1:
                people = {mail.sender, *mail.recipients}
                found = [
                    each for each in found[-_MOST_WITH_ONE_ID:] if each.sender in people or not each.sender
                ]
                found = [each for each in found if each.at <= mail.at] or found
                found = [each for each in found if _subject_key(each) == _subject_key(mail)] or found
            if found and found[-1] is not mail:
                return found[-1]
        return None

    def _by_headers(self, mail: PastMail) -> Thread | None:
        if parent := self._parent(mail):
            return self._of_mail.get(parent.id)
        return next(filter(None, map(self._of_missing_mail.get, reversed(mail.refers_to))), None)

    def _by_words(self, mail: PastMail) -> Thread | None:
        subject = _subject_key(mail)
        same_subject = [
            self._by_subject.get((each, subject)) for each in self._correspondents(mail) if subject
        ]
        if mail.sender in self._own or mail.is_a_reply:
            for thread in filter(None, same_subject):
                if mail.at - thread.mails[-1].at <= _REPLY_WITHIN:
                    return thread
        if mail.sender in self._own or mail.mark is Mark.BULK:
            return None
        nudged = [
            self._by_guest.get((mail.sender, guest_key(mail.guest_name))),
            *same_subject,
            self._latest_of.get(mail.sender) if mail.mark is Mark.NUDGE else None,
        ]
        for thread in filter(None, nudged):
            if not thread.is_answered and mail.at - thread.mails[-1].at <= _NUDGE_WITHIN:
                return thread
        return None

    def _offers_another_guest(self, mail: PastMail, thread: Thread) -> bool:
        """An agency uses one subject for all its clients, or pitches the next under your answer to the last."""
        first, guest = thread.opening.guest_name, mail.guest_name
        if mail.sender in self._own or mail.kind is not Kind.PITCH or not (first and guest):
            return False
        # An agent's nudge that names nobody else reads as if they pitched themselves.
        if same_guest(first, guest) or same_guest(guest, mail.sender_name):
            return False
        return not mail.is_a_reply or (mail.is_sure and " " in guest_key(guest))

    def _correspondents(self, mail: PastMail) -> list[str]:
        addresses = mail.recipients if mail.sender in self._own else (mail.sender,)
        return [each for each in addresses if each and each not in self._own]


def _subject_key(mail: PastMail) -> str:
    return base_subject(mail.subject).casefold()
