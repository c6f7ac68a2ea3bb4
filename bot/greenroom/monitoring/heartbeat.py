"""A dead process cannot alert, so an outside monitor is told that this one lives."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

import structlog

from greenroom.base.http import Unreachable, request
from greenroom.ledger.books import Clock
from greenroom.ledger.running.tasks import Lease
from greenroom_agents.errors import Outage

log = structlog.get_logger()

_TIMEOUT_SECONDS = 10
_FIX = "check GREENROOM_HEARTBEAT_URL"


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
        try:
            response = request("GET", self.url, silence=_TIMEOUT_SECONDS)
        except Unreachable:
            raise Outage("heartbeat", f"The monitor cannot be reached; {_FIX}.") from None
        if not response.ok:
            raise Outage("heartbeat", f"The monitor answered HTTP {response.status}; {_FIX}.")
        return "Pinged."
