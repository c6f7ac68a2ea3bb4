"""What every mail is judged against. In a burst, the mails of one second share one reading of it."""

import threading
from dataclasses import dataclass
from datetime import datetime, timedelta

from greenroom.base.errors import UserError
from greenroom.domain.cases.case import Case
from greenroom.ledger.books import Ledger
from greenroom.show.library import Library
from greenroom_agents.contracts import Show
from greenroom_agents.errors import Outage

_FRESH = timedelta(seconds=1)


@dataclass(frozen=True)
class JudgingContext:
    show: Show
    read_at: datetime


class ContextReader:
    def __init__(self, ledger: Ledger, library: Library) -> None:
        self._ledger, self._library = ledger, library
        self._reading = threading.Lock()
        self._latest: JudgingContext | None = None

    def for_case(self, case: Case) -> JudgingContext:
        if case.invited_at:
            # An invited guest is among the show's guests, and must not count as a repeat of themselves.
            return self._read(judging=case.id)
        with self._reading:
            if self._latest is None or abs(self._ledger.clock() - self._latest.read_at) > _FRESH:
                self._latest = self._read()
            return self._latest

    def _read(self, judging: int | None = None) -> JudgingContext:
        try:
            show = self._library.show(judging=judging)
        except UserError as error:
            raise Outage("show files", str(error)) from error
        return JudgingContext(show, self._ledger.clock())
