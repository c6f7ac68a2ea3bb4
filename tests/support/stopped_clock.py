import itertools
import threading
from contextlib import ExitStack
from datetime import timedelta

import pytest

from greenroom.monitoring import nightly
from greenroom.wiring.service import build_service
from greenroom_agents.embeddings.words import WordEmbedder
from tests.support.bench import TUESDAY_MORNING, Bench
from tests.support.monitors import Monitors
from tests.support.process import Greenroom


class StoppedClock:
    """Moves only when told to, so that durations can be compared exactly."""

    def __init__(self, now):
        self.now = now

    def __call__(self):
        return self.now

    def advance(self, **span):
        self.now += timedelta(**span)


class StoppedBench(Bench):
    def work(self, *, hurry=False):
        """A retry never falls due on a stopped clock, so one that was not expected must fail and not hang."""
        turns = itertools.count()

        def on_turn():
            self.clock.advance(seconds=2 * hurry)
            is_idle = not self.ledger.work_requested.is_set()
            assert not is_idle or next(turns) < 300, "A task keeps waiting for the clock."

        build_service(self.parts).run_until_idle(threading.Event(), on_turn)


@pytest.fixture
def monitors():
    monitors = Monitors()
    yield monitors
    monitors.server.stop()


@pytest.fixture
def new_bench(tmp_path, monkeypatch):
    """With a stopped clock, and a nightly check that neither loads a model nor pauses."""
    monkeypatch.setattr(nightly, "RETRY_AFTER_SECONDS", [0 for _ in nightly.RETRY_AFTER_SECONDS])

    def build(start=TUESDAY_MORNING, **options):
        bench = StoppedBench(tmp_path, **options)
        bench.clock = StoppedClock(start)
        stack.enter_context(bench).parts.embedder = WordEmbedder()
        return bench

    with ExitStack() as stack:
        yield build


@pytest.fixture
def command_for():
    """The real command, on a bench's folder and database."""

    def build(bench, **settings):
        url = bench.ledger.engine.url.render_as_string(hide_password=False)
        return Greenroom(bench.home, **{"DATABASE_URL": url, "GREENROOM_TIMEZONE": "UTC"} | settings)

    return build
