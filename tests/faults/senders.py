"""The writers: their mail goes in through the mailbox or `ingest`, and invited guests answer."""

import random
import threading
from collections import deque

from tests.faults.script import Fate, writer_in
from tests.support.delivered import as_delivered
from tests.support.servers import wait_until

_INGESTED_SHARE, _REPEATED_SHARE = 0.3, 0.05
# Each `ingest` is a process, so its mail is saved up.
_MOST_SAVED_UP = 6


class Senders:
    def __init__(self, world, launcher, seed):
        self.sent = {}
        """Each mail's Message-ID, with its writer's number."""
        self.by_ingest = self.repeated = 0
        self.waiting = deque(world.writers)
        self._world, self._launcher, self._chance = world, launcher, random.Random(f"{seed} senders")
        self._saved_up, self._looked_at, self._answered = [], 0, set()
        self._leaving = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._leaving.set()
        self._thread.join()

    @property
    def is_idle(self):
        return self._looked_at == len(self._world.accepted)

    def write(self, count, *, at_once=False):
        """Some of the mail comes both ways, and must be stored once."""
        for _ in range(min(count, len(self.waiting))):
            writer, draw = self.waiting.popleft(), self._chance.random()
            mail = writer.first_mail()
            self.sent[mail["Message-ID"]] = writer.number
            is_ingested, is_repeated = draw < _INGESTED_SHARE and not at_once, draw < _REPEATED_SHARE
            if is_ingested:
                self._saved_up.append(mail)
                self.by_ingest += 1
                self.repeated += is_repeated
            if is_repeated or not is_ingested:
                self._world.mailbox.append(mail.as_bytes())
        if len(self._saved_up) >= _MOST_SAVED_UP or (self._saved_up and not self.waiting):
            self._ingest()

    def _ingest(self):
        folder = self._launcher.home / f"incoming-{len(self.sent)}"
        folder.mkdir()
        for number, mail in enumerate(self._saved_up):
            (folder / f"{number:03}.eml").write_bytes(as_delivered(mail))
        wait_until(lambda: self._launcher.succeeds("ingest", folder), "`ingest`", 300)
        self._saved_up.clear()

    def _watch(self):
        while not self._leaving.wait(0.1):
            for accepted in self._world.accepted[self._looked_at :]:
                writer = self._world.writers[writer_in(accepted.recipients[0])]
                if writer.fate is Fate.BOOK and writer not in self._answered:
                    self._answered.add(writer)
                    mail = writer.answer(accepted.message)
                    self.sent[mail["Message-ID"]] = writer.number
                    self._world.mailbox.append(mail.as_bytes())
                self._looked_at += 1
