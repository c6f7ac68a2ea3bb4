"""The time of a mail, the queue and the digest at 100,000 stored cases, against 1,000.

The agents take no time here, so nothing hides what the ledger costs: python -m benchmarks.speed.growth
"""

import argparse
import gc
import itertools
import statistics
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.speed.long_history import CASES, play_four_weeks, receive, repeat_history
from benchmarks.speed.workload import DATABASES, instant_parts, new_databases
from greenroom.cases.presenting.overview import read_overview
from greenroom.digest.weekly import read_digest
from greenroom.slack.views.overview import queue_blocks
from greenroom.wiring.service import build_service
from tests.support.bench import TUESDAY_MORNING, Clock

ROUNDS = 31


class GrownShow:
    def __init__(self, home: Path, url: str, cases: int) -> None:
        self._clock, self._numbers = Clock(TUESDAY_MORNING), itertools.count(CASES)
        self._parts = instant_parts(home, url, self._clock)
        play_four_weeks(self._parts, self._clock)
        repeat_history(self._parts, self._clock, cases // CASES - 1)
        service = build_service(self._parts)
        # The scheduled jobs, as they would have run before now.
        service.run_until_idle(threading.Event())
        self._worker = service.worker

    def mail(self) -> None:
        """Mails come minutes apart, so each has the show and the past verdicts read for it."""
        self._clock.advance(minutes=1)
        receive(self._parts, next(self._numbers))
        self._worker.run_until_idle(threading.Event())

    def queue(self) -> None:
        with self._parts.ledger.read() as books:
            queue_blocks(read_overview(books, 20))

    def digest(self) -> None:
        with self._parts.ledger.read() as books:
            assert read_digest(books, self._parts.policy).week.ingested


def seconds(action: Callable[[], None]) -> float:
    # Both shows live in this process, and a full collection could fall on the same one every round.
    gc.collect()
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def compare(database: str, cases: int) -> None:
    with tempfile.TemporaryDirectory() as home, new_databases(database) as new_database:
        shows = [GrownShow(Path(home), new_database(), size) for size in (CASES, cases)]
        for name in ("mail", "queue", "digest"):
            in_turns = [[seconds(getattr(show, name)) for show in shows] for _ in range(ROUNDS)]
            small, large = (statistics.median(each) * 1000 for each in zip(*in_turns, strict=True))
            print(
                f"{database}, {name}: {small:.1f} ms, then {large:.1f} ms: {large / small:.2f}x (target 1.5x)"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", choices=DATABASES)
    parser.add_argument("--cases", type=int, default=100_000)
    options = parser.parse_args()
    for database in [options.database] if options.database else DATABASES:
        compare(database, options.cases)


if __name__ == "__main__":
    main()
