"""The fault run: a storm of kills and failures, a calm in which the work drains, and the host's tidying up."""

import math
import random
import signal
import sqlite3
import time
from collections import Counter
from contextlib import ExitStack, closing, nullcontext, suppress
from dataclasses import dataclass, field

from tests.faults.audit import audit
from tests.faults.crew import Crew
from tests.faults.evidence import Inside, Outside, look_inside, look_outside
from tests.faults.host import Host
from tests.faults.launcher import LEASE_SECONDS, Launcher
from tests.faults.saboteur import Saboteur, Stage
from tests.faults.script import cast
from tests.faults.senders import Senders
from tests.faults.watch import Watch
from tests.faults.world import World
from tests.support.nursery import Nursery
from tests.support.process import Greenroom
from tests.support.servers import wait_until

FAULT_RATES = {"slack": 0.01, "model": 0.01, "smtp": 0.06, "calendar": 0.03, "stripe": 0.04}
# Where kills are aimed, and what share of them.
AIMS = {
    (Stage.ACCEPTED, "mail"): 0.18,
    (Stage.ACCEPTED, "post"): 0.18,
    (Stage.ACCEPTED, "event"): 0.12,
    (Stage.ACCEPTED, "refund"): 0.12,
    (Stage.ACCEPTED, "model result"): 0.1,
    (Stage.ACCEPTED, "update"): 0.05,
    (Stage.ASKED, "mail"): 0.05,
    (Stage.ASKED, "post"): 0.05,
    (Stage.ANSWERED, "model result"): 0.1,
    (Stage.ANSWERED, "post"): 0.05,
}
# As if the process had frozen just before it made the call, which then arrives late.
FREEZES = [(Stage.ASKED, thing) for thing in ("post", "mail", "update", "event", "refund")]
_LAST_STEPS = ("mail", "event", "refund")
_AIM_SECONDS = 3


@dataclass(frozen=True)
class Plan:
    seed: int = 1
    mails: int = 1000
    kills: int = 200
    freezes: int = 5
    restarts: int = 2
    """Of PostgreSQL."""
    fault_factor: float = 1


@dataclass
class Report:
    processes: int
    kills: Counter = field(default_factory=Counter)
    freezes: list = field(default_factory=list)
    """Where each froze, for how many seconds, and whether it woke to find a lease gone."""
    restarts: int = 0
    faults: Counter = field(default_factory=Counter)
    by_ingest: int = 0
    repeated: int = 0
    set_aside: Counter = field(default_factory=Counter)
    """Cases that were quarantined or unconfirmed when all had come to rest, before the host tidied up."""
    events: Counter = field(default_factory=Counter)
    errors: list = field(default_factory=list)
    outside: Outside | None = None
    inside: Inside | None = None

    @property
    def violations(self):
        return audit(self.outside, self.inside)


def fault_run(plan, home, postgres=None, say=lambda _: None):
    """One process on SQLite, or three on that PostgreSQL server."""
    return _Storm(plan, home, postgres, say).run()


class _Storm:
    def __init__(self, plan, home, postgres, say):
        self._plan, self._home, self._postgres, self._say = plan, home, postgres, say
        self._report = Report(processes=3 if postgres else 1)
        self._chance = random.Random(f"{plan.seed} storm")
        rates = {service: rate * plan.fault_factor for service, rate in FAULT_RATES.items()}
        self._lost_leases = set()
        self._saboteur = Saboteur(plan.seed, rates)

    def run(self):
        plan, report = self._plan, self._report
        url = self._postgres.new_database() if self._postgres else f"sqlite:///{self._home}/ledger.db"
        with (
            nullcontext(Greenroom.nursery) if Greenroom.nursery else Nursery() as nursery,
            World(cast(plan.seed, plan.mails), self._saboteur) as world,
            ExitStack() as stack,
        ):
            self._launcher = Launcher(self._home, world, url, nursery)
            self._watch = stack.enter_context(closing(Watch(url)))
            with (
                Crew(self._launcher, world) as self._crew,
                Host(world, plan.seed) as self._host,
                Senders(world, self._launcher, plan.seed) as self._senders,
            ):
                for _ in range(report.processes):
                    self._crew.hire()
                self._rage()
                self._saboteur.rates.clear()
                stalls = self._tidy_up()
            report.faults = self._saboteur.faults
            report.errors = self._crew.errors() + world.slack.violations + stalls
            report.by_ingest, report.repeated = self._senders.by_ingest, self._senders.repeated
            report.events = self._watch.events()
            report.outside = look_outside(world, self._senders.sent, self._host.taps)
            self._lost_leases |= self._crew.lost_leases()
            report.inside = look_inside(self._watch.ledger, self._watch.vectors, self._lost_leases)
        return report

    def _rage(self):
        plan, senders = self._plan, self._senders
        blows = [self._kill] * plan.kills + [self._freeze] * plan.freezes
        blows += [self._restart_database] * (plan.restarts if self._postgres else 0)
        self._chance.shuffle(blows)
        for done, blow in enumerate(blows):
            self._crew.wait_until_up(max(1, self._report.processes - 1))
            self._watch.note_vectors()
            # One mail is kept for each blow, so that there is always work to interrupt.
            left = len(blows) - done
            senders.write(math.ceil(len(senders.waiting) / left) - 1)
            blow(spare=len(senders.waiting) >= left)
            self._say(f"blow {done + 1} of {len(blows)}: {len(senders.sent)} mails, {self._watch.states()}")
        senders.write(len(senders.waiting))

    def _spring(self, aims, others, spare, blow):
        """If no call comes to one of the aims, a fresh mail makes sure that one comes to the others."""
        trap = self._saboteur.set_trap([aim for aim in aims if aim[1] in _LAST_STEPS], blow=blow)
        time.sleep(0.3)
        # While there is a backlog, the first steps would take every blow, and nothing would get further.
        with suppress(AssertionError):
            wait_until(lambda: trap.sprung.is_set() or self._watch.backlog() < 8, seconds=20, every=0.3)
        trap.moments |= set(aims)
        if not trap.sprung.wait(_AIM_SECONDS):
            trap.moments |= set(others)
        self._senders.write(int(spare), at_once=True)
        while not trap.sprung.wait(60):
            assert self._senders.waiting, "There is no work left to interrupt: give more mails for each kill."
            self._senders.write(1, at_once=True)
        return trap

    def _kill(self, spare):
        kills = self._report.kills
        behind = [aim for aim, share in AIMS.items() if kills[aim] < share * (kills.total() + 1) - 0.15]
        kills[self._spring(behind, AIMS, spare, signal.SIGKILL).moment] += 1

    def _freeze(self, spare):
        frozen_at = Counter(moment for moment, _, _ in self._report.freezes)
        fewest = min(frozen_at[each] for each in FREEZES)
        aims = [each for each in FREEZES if frozen_at[each] == fewest]
        trap = self._spring(aims, [*FREEZES, (Stage.ASKED, "model result")], spare, signal.SIGSTOP)
        began, log = time.monotonic(), self._crew.logs[trap.process]
        read = len(log.read_text())
        # It may be killed after waking, before it has logged every lease that it lost.
        self._lost_leases |= {(trap.process, case_id) for case_id in self._watch.being_judged()}
        stand_in = None
        try:
            if not self._postgres:
                self._let_go_of_sqlite(trap.process)
                # Only a second process can take a lease away.
                stand_in = self._crew.hire()
                self._crew.wait_until_up(2)
            time.sleep(LEASE_SECONDS)
            wait_until(lambda: not self._watch.lapsed_leases(), "the leases to be taken over", 300, every=0.3)
            time.sleep(3)
        finally:
            trap.released.set()
            time.sleep(0.5)
            trap.process.send_signal(signal.SIGCONT)
        seconds = time.monotonic() - began
        # Time for it to notice. A late mail needs no lease to be recorded, and logs nothing.
        with suppress(AssertionError):
            wait_until(
                lambda: "lease lost" in log.read_text()[read:], seconds=3 if "mail" in trap.moment else 20
            )
        self._report.freezes.append((trap.moment, seconds, "lease lost" in log.read_text()[read:]))
        if stand_in:
            self._crew.dismiss(stand_in)

    def _let_go_of_sqlite(self, process):
        """Frozen inside a write, it would keep everyone out until it woke, and so lose no lease."""
        with closing(sqlite3.connect(self._home / "ledger.db", timeout=0.2, isolation_level=None)) as probe:
            while True:
                time.sleep(0.05)
                with suppress(sqlite3.OperationalError):
                    probe.execute("BEGIN IMMEDIATE")
                    return
                process.send_signal(signal.SIGCONT)
                time.sleep(0.02)
                process.send_signal(signal.SIGSTOP)

    def _restart_database(self, spare):
        self._senders.write(int(spare), at_once=True)
        with suppress(AssertionError):
            wait_until(self._watch.leased, seconds=10)
        self._postgres.stop(crash=True)
        time.sleep(3)
        self._postgres.start()
        self._watch.ledger.engine.dispose()
        self._report.restarts += 1

    def _tidy_up(self):
        self._watch.wait_for_rest(self._host, self._senders)
        aside = self._watch.set_aside()
        self._report.set_aside = Counter(aside.values())
        self._say(f"at rest: {self._watch.states()}")
        self._host.settles_doubts = True
        for case_id, state in aside.items():
            if state == "quarantined":
                self._launcher.succeeds("retry", case_id)
        return self._watch.wait_for_rest(self._host, self._senders)
