"""Noticing a crash: each process keeps a row fresh and removes it when it stops, so a stale row is a death."""

import atexit
import threading
import uuid
from contextlib import suppress
from datetime import datetime, timedelta

from greenroom.domain.times.hours import Hours
from greenroom.ledger.books import Books, Ledger
from greenroom.monitoring.alerts import settle
from greenroom.monitoring.drift import WELL, Finding
from greenroom_agents.errors import Outage

# A crash loop is one alert, so it is over only after this long without another.
_CALM = timedelta(hours=1)


def running_processes(books: Books, lease_seconds: float) -> int:
    lease_time = timedelta(seconds=lease_seconds)
    return sum(abs(books.now - seen_at) < lease_time for seen_at in books.alerts.processes().values())


def clear_old_crash(books: Books) -> None:
    noticed = books.controls.get("crash-noticed")
    if noticed and books.now - datetime.fromisoformat(noticed) >= _CALM:
        settle(books, "crash", WELL)


class CrashDetector:
    def __init__(self, ledger: Ledger, hours: Hours, lease_seconds: float) -> None:
        self._ledger, self._hours, self._lease_time = ledger, hours, timedelta(seconds=lease_seconds)
        self._id = uuid.uuid4().hex
        self._has_left = threading.Event()
        self._lock = threading.Lock()

    def arrive(self, _stop: threading.Event) -> None:
        self._show_life()
        threading.Thread(target=self._keep_fresh, name="presence", daemon=True).start()

    def leave(self, _stop: threading.Event) -> None:
        with self._lock, suppress(Outage):
            if not self._has_left.is_set():
                self._has_left.set()
                with self._ledger.write(alone=False) as books:
                    books.alerts.drop_processes([self._id])

    def stay(self, stop: threading.Event) -> None:
        self.arrive(stop)
        # The process may exit before this thread wakes. An exit that nobody asked for is a crash.
        atexit.register(lambda: self.leave(stop) if stop.is_set() else None)
        stop.wait()
        self.leave(stop)

    def _keep_fresh(self) -> None:
        while not self._has_left.wait(self._lease_time.total_seconds() / 4):
            with suppress(Outage):
                self._show_life()

    def _show_life(self) -> None:
        with self._lock:
            if not self._has_left.is_set():
                with self._ledger.write() as books:
                    self._notice_deaths(books)
                    books.alerts.see_process(self._id)

    def _notice_deaths(self, books: Books) -> None:
        seen = books.alerts.processes()
        stale = {each: at for each, at in seen.items() if books.now - at > self._lease_time}
        # If our own row is stale, the database was away or the machine slept, and the others could not write either.
        if not stale or self._id in stale:
            return
        books.alerts.drop_processes(stale)
        books.controls.set("crash-noticed", books.now.isoformat())
        problem = (
            "A Greenroom process died without a clean stop; "
            f"it was last seen {self._hours.spell(max(stale.values()))}. "
            "Its work is taken up again. Its log may say why it died."
        )
        settle(books, "crash", Finding(problem))
