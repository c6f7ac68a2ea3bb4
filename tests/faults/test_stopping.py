"""Real processes that are asked to stop: while something hangs, and while their successor is at work."""

import os
import signal
import subprocess
import time
from collections import Counter
from contextlib import ExitStack, closing, contextmanager, suppress

import pytest
from sqlalchemy import text

from tests.faults.audit import CHECKS, audit
from tests.faults.crew import Crew
from tests.faults.evidence import look_inside, look_outside
from tests.faults.host import Host
from tests.faults.launcher import Launcher
from tests.faults.saboteur import Saboteur, Stage
from tests.faults.script import Fate, Writer, cast
from tests.faults.senders import Senders
from tests.faults.watch import Watch
from tests.faults.world import World
from tests.support.process import Greenroom
from tests.support.servers import wait_until

# Not a measure of speed: Heroku kills the process then.
ALLOWED_SECONDS = 30


@pytest.fixture
def saboteur():
    return Saboteur(seed=1)


@pytest.fixture
def start(tmp_path, saboteur):
    """Leases outlast these tests, so work that is not handed back stays undone."""
    with ExitStack() as stack:

        def started(writers, url):
            world = stack.enter_context(World(writers, saboteur))
            launcher = Launcher(tmp_path, world, url, Greenroom.nursery, GREENROOM_LEASE_SECONDS=3600)
            crew = stack.enter_context(Crew(launcher, world))
            senders = stack.enter_context(Senders(world, launcher, seed=1))
            return world, crew, senders, stack.enter_context(closing(Watch(url)))

        yield started


def keep_asking_to_stop(crew, seat):
    """Returns the exit status, or None if the process is still there when its time is up."""
    deadline = time.monotonic() + ALLOWED_SECONDS
    crew.dismiss(seat)
    while seat.process.poll() is None and time.monotonic() < deadline:
        with suppress(subprocess.TimeoutExpired):
            seat.process.wait(0.3)
        seat.process.terminate()
    return seat.process.poll()


def test_it_stops_in_time_and_hands_its_work_back_while_the_model_smtp_and_slack_all_hang(
    start, saboteur, tmp_path
):
    fates = {"mail": Fate.POOR, "model result": Fate.IGNORE, "post": Fate.IGNORE}
    writers = [Writer(n, f"Guest Number{'abc'[n]}", fate) for n, fate in enumerate(fates.values())]
    _, crew, senders, watch = start(writers, f"sqlite:///{tmp_path}/ledger.db")
    seat = crew.hire()
    with ExitStack() as hanging:
        for thing in fates:
            trap = saboteur.set_trap([(Stage.ASKED, thing)], blow=None)
            hanging.callback(trap.released.set)
            senders.write(1, at_once=True)
            assert trap.sprung.wait(180), thing

        assert keep_asking_to_stop(crew, seat) is not None
    assert watch.leased() == 0


@contextmanager
def hung(ledger):
    """SQLite is locked by another program. PostgreSQL stops answering on every connection that is open."""
    with ledger.engine.connect() as connection, ExitStack() as stack:
        if connection.dialect.name == "sqlite":
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            others = "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
            for pid in connection.scalars(text(f"{others} AND backend_type = 'client backend'")).all():
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGSTOP)
                    stack.callback(os.kill, pid, signal.SIGCONT)
        yield


def test_it_stops_in_time_while_the_database_hangs(start, saboteur, database_url):
    _, crew, senders, watch = start([Writer(0, "Ada Okafor", Fate.IGNORE)], database_url)
    seat, trap = crew.hire(), saboteur.set_trap([(Stage.ASKED, "model result")], blow=None)
    senders.write(1, at_once=True)
    assert trap.sprung.wait(180)
    with hung(watch.ledger):
        trap.released.set()

        assert keep_asking_to_stop(crew, seat) == 1
    assert "stopped without tidying up" in seat.log.read_text()


def test_an_old_and_a_new_process_overlap_and_all_is_done_once(start, database_url):
    world, crew, senders, watch = start(cast(seed=2, mails=24), database_url)
    with Host(world, seed=2) as host:
        old, new = crew.hire(), crew.hire()
        crew.wait_until_up(2)
        senders.write(14, at_once=True)
        wait_until(lambda: len(world.accepted) >= 2, "the first replies", 180)
        senders.write(len(senders.waiting), at_once=True)
        status = keep_asking_to_stop(crew, old)
        assert watch.wait_for_rest(host, senders) == []
    outside, inside = look_outside(world, senders.sent, host.taps), look_inside(watch.ledger, {}, ())

    assert (status, crew.errors(), audit(outside, inside)) == (0, [], {name: [] for name in CHECKS})
    callers = Counter(call.process for call in world.calls if call.thing)
    assert set(callers) == {old.process, new.process}
