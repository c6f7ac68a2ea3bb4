"""The lifecycle as a DBOS workflow."""

import sqlite3
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from dbos import DBOS, SetWorkflowID

from benchmarks.speed.peers.steps import Json, Steps
from greenroom.domain.mail import Incoming
from greenroom.wiring.parts import Parts


class Engine:
    def __init__(self, parts: Parts, url: str, threads: int) -> None:
        if url.startswith("sqlite"):
            # As the others have it. DBOS would use the slower rollback journal; synchronous is FULL by default.
            with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as connection:
                connection.execute("PRAGMA journal_mode = WAL")
        # SQLite has no notifications, and the default of a second between looks would be all that is measured.
        options = {"log_level": "ERROR", "notification_listener_polling_interval_sec": 0.02}
        DBOS(config={"name": "lifecycles", "system_database_url": url, **options})
        steps = Steps(parts)
        durable = {name: DBOS.step(name=name)(_named(steps, name)) for name in (*Steps.JUDGING, "send")}
        self._judged = threading.Semaphore(0)
        self._judging = threading.Semaphore(threads)

        @DBOS.workflow()
        def lifecycle(state: Json) -> None:
            with self._judging:
                for name in Steps.JUDGING:
                    state[name] = durable[name](state)
            self._judged.release()
            state["verdict"] = DBOS.recv("verdict", timeout_seconds=3600)
            durable["send"](state)

        DBOS.launch()
        self._lifecycle, self._pool, self.post = lifecycle, ThreadPoolExecutor(threads), steps.post

    def run(self, mails: Sequence[Incoming]) -> None:
        handles = list(self._pool.map(self._start, mails))
        for _ in mails:
            self._judged.acquire()
        list(self._pool.map(lambda mail: DBOS.send(mail.fingerprint, "decline", "verdict"), mails))
        for handle in handles:
            handle.get_result()

    def _start(self, mail: Incoming) -> object:
        with SetWorkflowID(mail.fingerprint):
            return DBOS.start_workflow(
                self._lifecycle, {"raw": mail.raw, "mail": mail.mail.model_dump(mode="json")}
            )


def _named(steps: Steps, name: str) -> object:
    """DBOS sets attributes on what it wraps, which a bound method does not allow."""
    return lambda state: getattr(steps, name)(state)
