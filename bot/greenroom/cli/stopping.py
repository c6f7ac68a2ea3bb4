"""Stopping on SIGTERM or Ctrl-C, and being gone in time whatever hangs."""

import os
import signal
import socket
import threading
import time

import structlog

log = structlog.get_logger()

# Hosts such as Heroku kill a process 30 seconds after asking it to stop.
_DEADLINE_SECONDS = 20
_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def stop_on_signal() -> threading.Event:
    """A thread hears the signal, since Python runs no handler while the main thread waits inside SQLite."""
    stop, (ear, mouth) = threading.Event(), socket.socketpair()
    mouth.setblocking(False)
    signal.set_wakeup_fd(mouth.fileno(), warn_on_full_buffer=False)
    for number in _SIGNALS:
        signal.signal(number, _ignore_repeats)

    def listen() -> None:
        with ear, mouth:
            ear.recv(1)
            stop.set()
            time.sleep(_DEADLINE_SECONDS)
            log.warning("stopped without tidying up", meaning="its work resumes when the leases end")
            os._exit(1)

    threading.Thread(target=listen, name="stopping", daemon=True).start()
    return stop


def _ignore_repeats(*_: object) -> None:
    """As Python exits it drops its own handlers, and a repeated signal would then kill it."""
    for number in _SIGNALS:
        signal.signal(number, signal.SIG_IGN)
