"""The running service: the worker, the schedule, and the loops that listen to Slack and the mailbox."""

import threading
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

import structlog

from greenroom.ledger.books import Ledger
from greenroom.runtime.notices import report_outage
from greenroom.runtime.worker import Worker
from greenroom_agents.errors import Outage

log = structlog.get_logger()

# For running work to finish. The rest is handed back, well before the process must be gone.
_STOP_SECONDS = 15
_TICK_SECONDS = 10
_LONGEST_BACKOFF_SECONDS = 120


@dataclass(frozen=True)
class Source:
    """Something outside that brings news."""

    name: str
    watch_once: Callable[[threading.Event], None]
    """Takes in what is new and waits a while; it is called in a loop."""
    catch_up: Callable[[threading.Event], None] | None = None
    """Takes in all that has happened so far."""
    tidy_up: Callable[[threading.Event], None] | None = None
    """What must be done before the process goes away for a while."""


@dataclass(frozen=True)
class Service:
    ledger: Ledger
    worker: Worker
    ticks: Sequence[Callable[[], None]]
    sources: Sequence[Source] = ()
    listeners: Sequence[Callable[[], AbstractContextManager[object]]] = ()
    preparations: Sequence[Callable[[threading.Event], None]] = ()
    """Tried once, before anything is read or any work is claimed."""

    def serve(self, stop: threading.Event, on_ready: Callable[[], None] = lambda: None) -> None:
        from apscheduler.schedulers.background import BackgroundScheduler

        with ExitStack() as running:
            running.callback(self.worker.finish_running, _STOP_SECONDS)
            for listener in self.listeners:
                running.enter_context(listener())
            for prepare in self.preparations:
                self._try(prepare, stop)
            for source in self.sources:
                threading.Thread(
                    target=self._watch, args=(source, stop), name=source.name, daemon=True
                ).start()
            ticker = BackgroundScheduler(timezone="UTC")
            job = ticker.add_job(self._tick, "interval", seconds=_TICK_SECONDS, misfire_grace_time=None)
            ticker.start()
            running.callback(ticker.shutdown, wait=False)
            self._tick()
            on_ready()
            self.worker.serve(stop, lambda: _bring_forward(ticker.get_job(job.id)))

    def run_until_idle(self, stop: threading.Event, on_turn: Callable[[], None] = lambda: None) -> None:
        try:
            for prepare in self.preparations:
                self._try(prepare, stop)
            for source in self.sources:
                self._try(source.catch_up, stop)
            self.worker.run_until_idle(stop, on_turn)
            self._tick()
            self.worker.run_until_idle(stop, on_turn)
            for source in self.sources:
                self._try(source.tidy_up, stop)
        finally:
            self.worker.finish_running(_STOP_SECONDS)

    def _try(self, step: Callable[[threading.Event], None] | None, stop: threading.Event) -> None:
        try:
            if step:
                step(stop)
        except Outage as outage:
            report_outage(self.ledger, outage)

    def _tick(self) -> None:
        for tick in self.ticks:
            try:
                tick()
            except Outage as outage:
                report_outage(self.ledger, outage)
            except Exception:
                log.exception("a scheduled job failed")

    def _watch(self, source: Source, stop: threading.Event) -> None:
        failures = 0
        while not stop.is_set():
            try:
                source.watch_once(stop)
                failures = 0
                continue
            except Outage as outage:
                # Connections drop now and then; the host hears of it when reconnecting fails too.
                if failures:
                    report_outage(self.ledger, outage)
            except Exception:
                log.exception("watching failed", source=source.name)
            stop.wait(min(2**failures, _LONGEST_BACKOFF_SECONDS))
            failures += 1


def _bring_forward(job: Any) -> None:
    """The scheduler waits for a time of day, however far the clock has been put back since."""
    now = datetime.now(UTC)
    if job.next_run_time > now + timedelta(seconds=2 * _TICK_SECONDS):
        job.modify(next_run_time=now)
