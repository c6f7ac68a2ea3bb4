"""The threads of the imported mail, and the host's corrections of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from typing import NamedTuple

from sqlalchemy import bindparam, select

from greenroom.base.errors import UserError
from greenroom.domain.records.past_mail import ImportedThread, ThreadResult
from greenroom.ledger.schema import LARGEST_ID, mails, past_mails, past_threads
from greenroom.ledger.section import Section, columns_of, in_batches
from greenroom_agents.contracts import Kind, Outcome

_thread, _opening = past_threads.c, past_mails.c
_WITH_OPENING = past_threads.join(past_mails, _opening.id == _thread.opening_id)
_THREADS = (
    select(_thread.id, _opening.at, _opening.sender, _opening.sender_name, _opening.subject)
    .add_columns(_opening.guest_name, _thread.kind, _thread.finding, _thread.correction)
    .select_from(_WITH_OPENING)
    .where(_opening.thread_id.is_not(None))
    .order_by(_opening.at, _thread.id)
)


class StoredResult(NamedTuple):
    id: int
    is_corrected: bool
    result: ThreadResult


class PastThreads(Section):
    def all(self) -> list[ImportedThread]:
        """Oldest first."""
        return [ImportedThread(*row) for row in self._db.execute(_THREADS)]

    def pitches(self) -> list[ImportedThread]:
        """With those that may turn out to be one, by the host's word or by a guest's episode."""
        may_be = _thread.correction.is_not(None) | _opening.guest_name.is_not(None)
        query = _THREADS.where((_thread.kind == Kind.PITCH) | may_be)
        return [ImportedThread(*row) for row in self._db.execute(query)]

    def find(self, thread_id: int) -> ImportedThread | None:
        row = self._db.execute(_THREADS.where(_thread.id == thread_id)).first()
        return ImportedThread(*row) if row else None

    def texts(self, thread_ids: Iterable[int]) -> dict[int, str]:
        """Of the mail that opens each."""
        query = select(_thread.id, _opening.text).select_from(_WITH_OPENING)
        return {
            thread_id: text
            for some in in_batches(thread_ids)
            for thread_id, text in self._db.execute(query.where(_thread.id.in_(some)))
        }

    def cases(self) -> list[tuple[int, int]]:
        """Each thread that shares a mail with a case, and that case."""
        query = (
            select(past_mails.c.thread_id, mails.c.case_id)
            .join_from(past_mails, mails, mails.c.fingerprint == past_mails.c.fingerprint)
            .where(past_mails.c.thread_id.is_not(None))
        )
        return sorted({(thread_id, case_id) for thread_id, case_id in self._db.execute(query)})

    def correct(self, thread_id: int, outcome: Outcome) -> ImportedThread:
        if not 0 < thread_id <= LARGEST_ID or (thread := self.find(thread_id)) is None:
            raise UserError(f"There is no thread {thread_id}; `greenroom history list` has their numbers.")
        self._db.execute(past_threads.update().where(_thread.id == thread_id), {"correction": outcome})
        return replace(thread, correction=outcome)

    def results(self) -> list[StoredResult]:
        query = select(_thread.id, _thread.correction.is_not(None), *columns_of(ThreadResult, past_threads))
        return [StoredResult(row[0], row[1], ThreadResult(*row[2:])) for row in self._db.execute(query)]

    def add(self, results: Sequence[ThreadResult]) -> dict[int, int]:
        """Gives each thread's id, by that of its opening mail."""
        if results:
            self._db.execute(self._upsert(past_threads).on_conflict_do_nothing(), list(map(asdict, results)))
        added = _thread.opening_id.in_([each.opening_id for each in results])
        return {row.opening_id: row.id for row in self._db.execute(select(past_threads).where(added))}

    def change(self, results: Mapping[int, ThreadResult]) -> None:
        if results:
            rows = [asdict(result) | {"thread": thread_id} for thread_id, result in results.items()]
            self._db.execute(past_threads.update().where(_thread.id == bindparam("thread")), rows)

    def drop(self, thread_ids: Iterable[int]) -> None:
        for some in in_batches(thread_ids):
            self._db.execute(past_threads.delete().where(_thread.id.in_(some)))
