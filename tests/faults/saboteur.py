"""Decides which calls fail, and springs a trap on a process at a chosen moment of a call."""

import random
import signal
import threading
import time
from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum


class Fault(StrEnum):
    ERROR = "error"
    LIMIT = "rate limit"
    DROP_BEFORE = "dropped before acceptance"
    DROP_AFTER = "dropped after acceptance"


class Stage(StrEnum):
    ASKED = "asked"
    """The request is on its way, and the service has not acted."""
    ACCEPTED = "accepted"
    """The service has acted, and not answered."""
    ANSWERED = "answered"
    """The answer came a moment ago, so the process is storing it or starting its next step."""


@dataclass
class Trap:
    moments: set
    """Pairs of a stage and a thing: mail, post, update, event, refund or model result."""
    blow: signal.Signals | None
    """With None the process is spared, and only its call hangs."""
    sprung: threading.Event = field(default_factory=threading.Event)
    released: threading.Event = field(default_factory=threading.Event)
    """Unless the process is killed, its call is held up until this is set."""
    moment: tuple | None = None
    process: object = None


class Saboteur:
    def __init__(self, seed, rates=None):
        """`rates` has each service's share of calls that fail."""
        self.rates = dict(rates or {})
        self.faults = Counter()
        self._chance = {name: random.Random(f"{seed} {name}") for name in [*self.rates, "delay"]}
        self._trap = None
        self._lock = threading.Lock()

    def fault_for(self, service):
        """The kinds of fault take turns, so that a short run sees as many as it can."""
        with self._lock:
            if service not in self.rates or self._chance[service].random() >= self.rates[service]:
                return None
            fault = min(reversed(Fault), key=lambda each: self.faults[service, each])
            self.faults[service, fault] += 1
            return fault

    def set_trap(self, moments, *, blow=signal.SIGKILL):
        self._trap = Trap(set(moments), blow)
        return self._trap

    def reach(self, process, stage, thing):
        """A call by that process has come this far."""
        if stage is Stage.ANSWERED and self._trap:
            time.sleep(self._chance["delay"].uniform(0, 0.05))
        with self._lock:
            trap = self._trap
            if not trap or (stage, thing) not in trap.moments or process.poll() is not None:
                return
            self._trap = None
            trap.moment, trap.process = (stage, thing), process
            if trap.blow:
                process.send_signal(trap.blow)
            if trap.blow is signal.SIGKILL:
                process.wait()
                trap.released.set()
            trap.sprung.set()
        trap.released.wait()
