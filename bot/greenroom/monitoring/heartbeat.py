"""A dead process cannot alert, so an outside monitor is told that this one lives."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import urlopen

import structlog

from greenroom.ledger.books import Clock
from greenroom.ledger.running.tasks import Lease
from greenroom_agents.errors import Outage

log = structlog.get_logger()

_TIMEOUT_SECONDS = 10


@dataclass(frozen=True)
class Heartbeat:
    url: str = field(repr=False)
    seconds: float
    clock: Clock

    def run(self, _lease: Lease) -> datetime:
        """As a task, a ping proves that the database and the worker live too. The monitor reports a miss."""
        try:
            self.ping()
        except Outage as outage:
            log.warning("heartbeat missed", problem=str(outage))
        return self.clock() + timedelta(seconds=self.seconds)

    def ping(self) -> str:
        """Errors are not quoted, because they may hold the address."""
        try:
            urlopen(self.url, timeout=_TIMEOUT_SECONDS).close()
        except (OSError, HTTPException, ValueError) as error:
            what = f"answered HTTP {error.code}" if isinstance(error, HTTPError) else "cannot be reached"
            raise Outage("heartbeat", f"The monitor {what}; check GREENROOM_HEARTBEAT_URL.") from None
        return "Pinged."
