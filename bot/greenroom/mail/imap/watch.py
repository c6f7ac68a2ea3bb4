"""Waits for new mail: with IDLE on a connection of its own, or by polling where there is no IDLE."""

import selectors
import threading
import time
from collections.abc import Callable
from functools import partial

from imapclient import IMAPClient

from greenroom.mail.imap.connection import ImapConnection
from greenroom.mail.ports import Place

# RFC 2177 allows 29 minutes, but routers forget a silent connection much sooner.
RENEW_IDLE_SECONDS = 240.0
POLL_SECONDS = 20.0
GLANCE_SECONDS = 0.1


class InboxWatch:
    """News is a change in the inbox's end since the last wait; the server's pushes only prompt a look.

    So mail that comes between two waits or during a reconnection is not missed, and our tags wake nobody.
    """

    def __init__(self, connection: ImapConnection, folder: str, find_end: Callable[[], Place | None]) -> None:
        self._connection, self._folder, self._find_end = connection, folder, find_end
        self._reported_end: Place | None = None
        self._turn = threading.Lock()
        self._closing = threading.Event()

    def wait(self, stop: threading.Event, seconds: float) -> None:
        deadline = time.monotonic() + seconds

        def is_over() -> bool:
            return stop.is_set() or self._closing.is_set() or time.monotonic() >= deadline

        while not self._turn.acquire(timeout=GLANCE_SECONDS):
            if is_over():
                return
        try:
            if is_over() or self._has_news():
                return
            while not is_over():
                if self._connection.run(partial(self._watch, time.monotonic(), is_over)):
                    return
                # A server that chatters must not set us spinning.
                stop.wait(GLANCE_SECONDS)
        finally:
            self._turn.release()

    def close(self) -> None:
        self._closing.set()
        with self._turn:
            self._connection.close()
            self._closing.clear()

    def _has_news(self) -> bool:
        previous, self._reported_end = self._reported_end, self._find_end()
        return self._reported_end != previous

    def _watch(self, began: float, is_over: Callable[[], bool], client: IMAPClient) -> bool:
        """One round of waiting. Returns whether there is news."""
        if not client.has_capability("IDLE"):
            while not is_over() and time.monotonic() < began + POLL_SECONDS:
                time.sleep(GLANCE_SECONDS)
            return not is_over() and self._has_news()
        client.select_folder(self._folder, readonly=True)
        client.idle()
        # Looking only once IDLE is on leaves no gap: anything later makes the socket readable.
        end = self._find_end()
        # Not `idle_check`, which takes a closed connection for silence.
        with selectors.DefaultSelector() as selector:
            selector.register(client.socket(), selectors.EVENT_READ)
            while end == self._reported_end and time.monotonic() < began + RENEW_IDLE_SECONDS:
                if is_over() or selector.select(GLANCE_SECONDS):
                    break
        client.idle_done()
        previous, self._reported_end = self._reported_end, end
        return end != previous
