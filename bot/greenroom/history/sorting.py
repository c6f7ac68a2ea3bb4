"""Finds the kind and the guest of past mail. Each mail is sorted once, and only if its thread needs it."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from greenroom.base.progress import StartBar
from greenroom.domain.records.past_mail import Mark, PastMail
from greenroom.history.threads import Thread
from greenroom.ledger.books import Ledger
from greenroom.ledger.records.past_mails import PastMails, Sorted
from greenroom.ledger.section import in_batches
from greenroom_agents.contracts import Kind, PitchInput, Show
from greenroom_agents.ports import Agents

_MAILS_AT_ONCE = 50
_THREADS = 2
# A shorter reply has no room to pitch another guest.
_WORDS_OF_A_PITCH = 30


def unsorted(threads: Sequence[Thread], own_addresses: frozenset[str]) -> Iterator[PastMail]:
    for thread in threads:
        if is_bulk(thread):
            continue
        is_the_hosts = began_by_host(thread, own_addresses)
        for mail in thread.mails:
            if mail.kind is None and mail.sender not in own_addresses and not is_the_hosts:
                yield mail


def is_bulk(thread: Thread) -> bool:
    """A newsletter or the like, unless the host's answer shows that it was more."""
    return not thread.is_answered and all(each.mark is Mark.BULK for each in thread.mails)


def began_by_host(thread: Thread, own_addresses: frozenset[str]) -> bool:
    return thread.opening.sender in own_addresses or thread.opening.mark in (Mark.SENT, Mark.BY_GREENROOM)


@dataclass(frozen=True)
class MailSorter:
    ledger: Ledger
    agents: Agents
    """The local ones: a mailbox has thousands of mails."""
    show: Show

    def sort(self, mails: Sequence[PastMail], openings: set[int], start: StartBar) -> None:
        advance = start("Finding the pitches", len(mails))
        with ThreadPoolExecutor(_THREADS) as pool:
            for batch in in_batches(mails, _MAILS_AT_ONCE):
                with self.ledger.read() as books:
                    texts = books.of(PastMails).texts(each.id for each in batch)
                written = [texts.get(each.id, "") for each in batch]
                found = []
                for one in pool.map(self._sort, batch, written, [each.id in openings for each in batch]):
                    found.append(one)
                    advance()
                with self.ledger.write(alone=False) as books:
                    books.of(PastMails).note_sorted(found)

    def _sort(self, mail: PastMail, text: str, is_an_opening: bool) -> Sorted:
        if not is_an_opening and mail.is_a_reply and len(text.split()) < _WORDS_OF_A_PITCH:
            return Sorted(mail.id, Kind.OTHER, False, None)
        pitch = PitchInput(
            guest_email=mail.sender,
            pitch_text=text,
            sender_domain=mail.sender.rpartition("@")[2],
            subject=mail.subject,
            sender_name=mail.sender_name,
        )
        sorting = self.agents.sorter.sort(pitch, self.show, lambda _: None)
        guest = None
        if sorting.kind is Kind.PITCH or not sorting.sure:
            guest = self.agents.extractor.extract(pitch, self.show, lambda _: None).guest_name
        return Sorted(mail.id, sorting.kind, sorting.sure, guest)
