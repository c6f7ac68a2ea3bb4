"""Works out what became of each thread. The host's replies are read once, and again if the thread grows."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from greenroom.base.progress import StartBar
from greenroom.domain.records.past_mail import Finding, PastMail, ThreadResult
from greenroom.history.answers import Silence, exchange
from greenroom.history.sorting import began_by_host, is_bulk
from greenroom.history.threads import Thread
from greenroom.ledger.books import Ledger
from greenroom.ledger.records.past_mails import PastMails
from greenroom.ledger.section import in_batches
from greenroom_agents.contracts import Kind
from greenroom_agents.embeddings import StoredEmbeddings
from greenroom_agents.outcomes import LaterMail, Meaning, PastThread, ThreadReading, read_outcomes

# What comes later is about the recording, or about something else.
_MAILS_READ = 12
_THREADS_AT_ONCE = 300
_FINDINGS = {
    Meaning.INVITED: Finding.INVITED,
    Meaning.DECLINED: Finding.DECLINED,
    Meaning.NOT_NOW: Finding.NOT_NOW,
}


@dataclass(frozen=True, slots=True)
class _Answered:
    opening: PastMail
    later: list[PastMail]

    @property
    def hash(self) -> str:
        ids = " ".join(str(each.id) for each in (self.opening, *self.later))
        return hashlib.sha256(ids.encode()).hexdigest()[:16]


class OutcomeFinder:
    def __init__(
        self,
        ledger: Ledger,
        embeddings: StoredEmbeddings,
        own_addresses: frozenset[str],
        threads: Sequence[Thread],
        earlier: Mapping[int, ThreadResult],
    ) -> None:
        """`earlier` is by the id of the opening mail."""
        self._ledger, self._embeddings, self._own, self._earlier = ledger, embeddings, own_addresses, earlier
        self.silence = Silence(threads, own_addresses)
        self._answered = {each.opening.id: each for each in map(self._answers_in, threads) if each}

    def read_all(self, threads: Sequence[Thread], start: StartBar) -> Iterator[ThreadResult]:
        """One for each, in order. Replies are read only as they are needed, so that results can be saved meanwhile."""
        unread = [each for each in threads if self._is_unread(each)]
        advance = start("Reading your replies", len(unread))
        readings = chain.from_iterable(map(self._read, in_batches(unread, _THREADS_AT_ONCE)))
        for thread in threads:
            if self._is_unread(thread):
                result = next(readings)
                advance()
                yield result
            else:
                yield self._without_reading(thread)

    def _is_unread(self, thread: Thread) -> bool:
        answered, earlier = self._answered.get(thread.opening.id), self._earlier.get(thread.opening.id)
        return answered is not None and (earlier is None or earlier.read_from != answered.hash)

    def _without_reading(self, thread: Thread) -> ThreadResult:
        opening = thread.opening
        if opening.id in self._answered:
            return self._earlier[opening.id]
        if began_by_host(thread, self._own):
            return ThreadResult(opening.id, "", Kind.OTHER, Finding.HOST_BEGAN)
        if is_bulk(thread):
            finding = Finding.BULK
        elif opening.kind is Kind.PITCH:
            finding = self.silence.finding(thread)
        elif opening.kind is Kind.OTHER and not thread.is_answered:
            finding = Finding.IGNORED
        else:
            finding = Finding.NOT_A_PITCH
        return ThreadResult(opening.id, "", opening.kind or Kind.OTHER, finding)

    def _read(self, threads: Sequence[Thread]) -> list[ThreadResult]:
        """A few threads are read beside the host's latest others, which show their habits."""
        batch = {each.opening.id: self._answered[each.opening.id] for each in threads}
        for opening_id in reversed(self._answered):
            if len(batch) >= _THREADS_AT_ONCE:
                break
            batch.setdefault(opening_id, self._answered[opening_id])
        with self._ledger.read() as books:
            texts = books.of(PastMails).texts(mail.id for each in batch.values() for mail in each.later)
        said = [
            PastThread(
                mails=tuple(
                    LaterMail(text=texts.get(mail.id, ""), by_host=mail.sender in self._own)
                    for mail in each.later
                )
            )
            for each in batch.values()
        ]
        readings = read_outcomes(said, self._embeddings)
        return list(map(self._result, batch.values(), readings[: len(threads)]))

    def _answers_in(self, thread: Thread) -> _Answered | None:
        opening = thread.opening
        if began_by_host(thread, self._own) or opening.kind is not Kind.PITCH:
            return None
        later = exchange(thread, self._own)
        first = next((at for at, each in enumerate(later) if each.sender in self._own), None)
        # Of the nudges before the first answer, only the last says anything about it.
        return None if first is None else _Answered(opening, later[max(first - 1, 0) :][:_MAILS_READ])

    def _result(self, answered: _Answered, reading: ThreadReading) -> ThreadResult:
        opening, finding = answered.opening, _FINDINGS.get(reading.meaning, Finding.UNCLEAR)
        deciding = [] if reading.deciding_mail is None else [answered.later[reading.deciding_mail]]
        replies = (
            each.id
            for each in (*deciding, *answered.later)
            if each.sender in self._own and opening.sender in each.recipients
        )
        return ThreadResult(opening.id, answered.hash, Kind.PITCH, finding, next(replies, None))
