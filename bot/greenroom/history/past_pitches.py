"""What the agents learn from: the imported pitches and the host's verdicts since, each pitch once."""

import threading
from collections.abc import Sequence

from greenroom.domain.records.past_mail import Finding, ImportedThread, case_key, thread_key
from greenroom.domain.times.hours import Hours
from greenroom.history.aired import with_airings
from greenroom.ledger.books import Books
from greenroom.ledger.records.past_replies import REVISION
from greenroom.ledger.records.past_threads import PastThreads
from greenroom.ledger.records.past_verdicts import CaseVerdict, PastVerdicts
from greenroom_agents.contracts import Outcome, PastPitch, RecentGuest
from greenroom_agents.history.selection import MAX_INVITED, MAX_OTHERS, worth_fitting


class PastPitches:
    """It is asked before every judgement, so it reads again only what has changed."""

    def __init__(self, hours: Hours) -> None:
        self._hours, self._lock = hours, threading.Lock()
        self._threads_as_of: object = None
        self._threads: list[ImportedThread] = []
        self._of_threads: dict[int, PastPitch] = {}
        self._of_cases: dict[CaseVerdict, PastPitch | None] = {}

    def read(self, books: Books, episodes: Sequence[RecentGuest]) -> tuple[PastPitch, ...]:
        with self._lock:
            verdicts = books.of(PastVerdicts).on_cases(max(MAX_INVITED, MAX_OTHERS))
            return worth_fitting(
                [*self._from_cases(books, verdicts), *self._imported(books, episodes, verdicts)]
            )

    def _from_cases(self, books: Books, verdicts: Sequence[CaseVerdict]) -> list[PastPitch]:
        known = self._of_cases
        mails = books.of(PastVerdicts).pitches_of([each.case_id for each in verdicts if each not in known])
        for verdict in verdicts:
            if mail := mails.get(verdict.case_id):
                known[verdict] = PastPitch(
                    id=case_key(verdict.case_id),
                    date=self._hours.day(verdict.created_at),
                    sender=mail.guest_email,
                    sender_name=mail.sender_name,
                    subject=mail.subject,
                    text=mail.pitch_text,
                    outcome=Outcome.INVITED if verdict.wanted else Outcome.DECLINED,
                    guest_name=verdict.guest_name,
                    reason=verdict.reason or "",
                )
        self._of_cases = {each: known.get(each) for each in verdicts}
        return list(filter(None, self._of_cases.values()))

    def _imported(
        self, books: Books, episodes: Sequence[RecentGuest], verdicts: Sequence[CaseVerdict]
    ) -> list[PastPitch]:
        revision = books.controls.get(REVISION)
        if revision is None:
            return []
        section = books.of(PastThreads)
        if self._threads_as_of != (revision, tuple(episodes)):
            self._threads_as_of, self._of_threads = (revision, tuple(episodes)), {}
            self._threads = _newest_evidence(with_airings(section.pitches(), episodes, self._hours))
        # A case's verdict speaks for its thread. A case without one is still open, and no silence.
        decided, cases = {each.case_id for each in verdicts}, section.cases()
        spoken_for = {thread_id for thread_id, case_id in cases if case_id in decided}
        with_a_case = {thread_id for thread_id, _ in cases}
        threads = [
            each
            for each in self._threads
            if each.id not in spoken_for and not (each.id in with_a_case and each.basis == Finding.SILENCE)
        ]
        texts = section.texts(each.id for each in threads if each.id not in self._of_threads)
        for thread in threads:
            if thread.id in texts:
                self._of_threads[thread.id] = as_pitch(thread, texts[thread.id], self._hours)
        return [self._of_threads[each.id] for each in threads if each.id in self._of_threads]


def as_pitch(thread: ImportedThread, text: str, hours: Hours) -> PastPitch:
    return PastPitch(
        id=thread_key(thread.id),
        date=hours.day(thread.at),
        sender=thread.sender,
        sender_name=thread.sender_name,
        subject=thread.subject,
        text=text,
        outcome=thread.outcome,
        guest_name=thread.guest_name,
    )


def _newest_evidence(threads: Sequence[ImportedThread]) -> list[ImportedThread]:
    invited = [each for each in threads if each.is_evidence and each.outcome is Outcome.INVITED]
    others = [each for each in threads if each.is_evidence and each.outcome is not Outcome.INVITED]
    return [*invited[-MAX_INVITED:], *others[-MAX_OTHERS:]]
