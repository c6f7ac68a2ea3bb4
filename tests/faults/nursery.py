"""Starts `greenroom` commands by forking a process that has done their imports.

A cold start costs seconds of CPU, and a fault run has hundreds. Each child is a process of its own, which enters
at the command's own `main` with nothing open and no thread running.
"""

import gc
import importlib
import json
import os
import pkgutil
import signal
import subprocess
import sys
import threading
import time

from tests.support.shared import ROOT

_LIBRARIES = (
    "apscheduler.schedulers.background",
    "apscheduler.triggers.interval",
    "icalendar",
    "openai.resources.chat",
    "openai.resources.embeddings",
    "psycopg",
    "recurring_ical_events",
    "sqlalchemy.dialects.postgresql",
    "sqlalchemy.dialects.sqlite",
)
_NOT_NEEDED = (".migrations", ".chart", ".calibration_plot", ".web")


class Nursery:
    """Use as a context manager."""

    def __enter__(self):
        self._lock = threading.Lock()
        self._parent = subprocess.Popen(
            [sys.executable, "-m", __name__],
            cwd=ROOT,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        return self

    def __exit__(self, *_):
        self._parent.communicate()

    def start(self, arguments, env, log):
        log.touch()
        return Child(self, self.ask(arguments=list(map(str, arguments)), env=env, log=str(log)))

    def ask(self, **request):
        with self._lock:
            print(json.dumps(request), file=self._parent.stdin, flush=True)
            return json.loads(self._parent.stdout.readline())


class Child:
    """As much of Popen as the fault run uses."""

    def __init__(self, nursery, pid):
        self.pid, self.returncode = pid, None
        self._nursery, self._lock = nursery, threading.RLock()

    def poll(self):
        with self._lock:
            if self.returncode is None:
                self.returncode = self._nursery.ask(poll=self.pid)
            return self.returncode

    def wait(self, timeout=300):
        deadline = time.monotonic() + timeout
        while self.poll() is None:
            if time.monotonic() > deadline:
                raise subprocess.TimeoutExpired("greenroom", timeout)
            time.sleep(0.02)
        return self.returncode

    def send_signal(self, number):
        # Its id is not given to another process until a poll has found it dead.
        with self._lock:
            if self.returncode is None:
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _warm_up():
    for package in map(importlib.import_module, ("greenroom", "greenroom_agents")):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not any(part in module.name for part in _NOT_NEEDED):
                importlib.import_module(module.name)
    for name in _LIBRARIES:
        importlib.import_module(name)

    from greenroom_agents.remote.prices import priced

    # The price list is loaded on first use.
    priced("gpt-6-luna", 1, 1)
    gc.freeze()


def _serve():
    """Returns only in a child, with what it is to run."""
    for line in sys.stdin:
        request = json.loads(line)
        if "poll" in request:
            pid, status = os.waitpid(request["poll"], os.WNOHANG)
            answer = os.waitstatus_to_exitcode(status) if pid else None
        elif (answer := os.fork()) == 0:
            return request
        print(json.dumps(answer), flush=True)
    sys.exit()


def _become(arguments, env, log):
    from greenroom.cli import main

    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    output = os.open(log, os.O_WRONLY | os.O_APPEND)
    os.dup2(output, 1)
    os.dup2(output, 2)
    os.environ.update(env)
    sys.argv = ["greenroom", *arguments]
    main()


if __name__ == "__main__":
    _warm_up()
    _become(**_serve())
