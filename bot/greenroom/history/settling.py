"""Brings the threads up to date with the stored mail. It can be stopped anywhere, and goes on from there."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from greenroom.base.progress import StartBar
from greenroom.domain.records.past_mail import Mark, PastMail, ThreadResult
from greenroom.history.outcomes import OutcomeFinder
from greenroom.history.sorting import MailSorter, began_by_host, is_bulk, unsorted
from greenroom.history.threads import Thread, into_threads
from greenroom.history.writers import Writers, find_writers
from greenroom.ledger.books import Ledger
from greenroom.ledger.records.past_mails import PastMails
from greenroom.ledger.records.past_threads import PastThreads, StoredResult
from greenroom.ledger.section import in_batches
from greenroom_agents.contracts import Kind
from greenroom_agents.embeddings import StoredEmbeddings

# Until then, a later import may bring the host's answer to what looked like a newsletter.
_BULK_TEXT_KEPT = timedelta(days=30)


@dataclass(frozen=True)
class Settler:
    ledger: Ledger
    own_addresses: frozenset[str]
    sorter: MailSorter
    embeddings: StoredEmbeddings

    def settle(self, start: StartBar) -> Writers:
        threads = self._threads()
        # Knowing a mail's guest can join two threads or part one.
        while due := list(unsorted(threads, self.own_addresses)):
            openings = {each.opening.id for each in threads}
            del threads
            self.sorter.sort(due, openings, start)
            threads = self._threads()
        if not threads:
            return Writers()
        rows = self._rows_of(threads)
        earlier = {each.result.opening_id: each.result for each in rows.values()}
        finder = OutcomeFinder(self.ledger, self.embeddings, self.own_addresses, threads, earlier)
        read = finder.read_all(threads, start)
        for batch in in_batches(threads):
            self._save(batch, [next(read) for _ in batch], rows)
        self._drop_needless_texts(threads, rows, finder.silence.mail_ends)
        return find_writers(threads, self.own_addresses)

    def _threads(self) -> list[Thread]:
        """Without those that name a forgotten person, which are erased."""
        with self.ledger.read() as books:
            threads = into_threads(books.of(PastMails).all(), self.own_addresses)
        barred = {each for each in threads if any(mail.mark is Mark.ERASED for mail in each.mails)}
        if left := [mail.id for each in barred for mail in each.mails if mail.mark is not Mark.ERASED]:
            with self.ledger.write(alone=False) as books:
                books.of(PastMails).erase(left)
        return [each for each in threads if each not in barred]

    def _rows_of(self, threads: Sequence[Thread]) -> dict[Thread, StoredResult]:
        """Each keeps its number. Of two that have become one, that which the host corrected stays."""
        with self.ledger.read() as books:
            stored = {each.result.opening_id: each for each in books.of(PastThreads).results()}
        rows = {}
        for thread in threads:
            if found := [stored[mail.id] for mail in thread.mails if mail.id in stored]:
                rows[thread] = min(found, key=lambda each: (not each.is_corrected, each.id))
        if gone := {each.id for each in stored.values()} - {each.id for each in rows.values()}:
            with self.ledger.write(alone=False) as books:
                books.of(PastThreads).drop(gone)
                books.of(PastMails).note_change()
        return rows

    def _save(
        self, threads: Sequence[Thread], results: Sequence[ThreadResult], rows: dict[Thread, StoredResult]
    ) -> None:
        pairs = list(zip(threads, results, strict=True))
        changed = {
            rows[each].id: result for each, result in pairs if each in rows and rows[each].result != result
        }
        with self.ledger.write(alone=False) as books:
            books.of(PastThreads).change(changed)
            added = books.of(PastThreads).add([result for each, result in pairs if each not in rows])
            ids = [rows[each].id if each in rows else added[each.opening.id] for each in threads]
            moved = {
                mail.id: thread_id
                for thread, thread_id in zip(threads, ids, strict=True)
                for mail in thread.mails
                if mail.thread_id != thread_id
            }
            books.of(PastMails).place(moved)
            if changed or moved:
                books.of(PastMails).note_change()

    def _drop_needless_texts(
        self, threads: Sequence[Thread], rows: dict[Thread, StoredResult], mail_ends: datetime
    ) -> None:
        """Most of a mailbox is no pitch. A thread that starts with a reply may get its pitch in a later import."""

        def needless(thread: Thread) -> Sequence[PastMail]:
            opening = thread.opening
            if is_bulk(thread):
                return thread.mails if mail_ends - opening.at > _BULK_TEXT_KEPT else ()
            if opening.is_a_reply or (thread in rows and rows[thread].is_corrected):
                return ()
            if began_by_host(thread, self.own_addresses):
                return thread.mails
            if opening.kind is Kind.PITCH:
                return ()
            # An episode or a correction may yet show that an unsure one was a pitch.
            return thread.mails if opening.is_sure else thread.mails[1:]

        for batch in in_batches(mail.id for each in threads for mail in needless(each)):
            with self.ledger.write(alone=False) as books:
                books.of(PastMails).drop_texts(batch)
