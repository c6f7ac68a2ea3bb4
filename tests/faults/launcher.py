"""The `greenroom` command, set up for a fault run."""

import itertools

from tests.support.process import Greenroom
from tests.support.servers import Certificate

LEASE_SECONDS = 5
SETTINGS = {
    "GREENROOM_LEASE_SECONDS": LEASE_SECONDS,
    "GREENROOM_UNDO_SECONDS": 1,
    "GREENROOM_DECLINE_HOLD_SECONDS": 0,
    "GREENROOM_TIMEZONE": "UTC",
    "GREENROOM_QUIET_HOURS": "none",
    "GREENROOM_CHECK_TIME": "off",
    "GREENROOM_DIGEST_DAY": "off",
    # The mailbox is read from its start, however late the first process comes up.
    "GREENROOM_BACKLOG_DAYS": 1,
    # No cap or budget is meant to be reached.
    "GREENROOM_REPLIES_PER_HOUR": 100_000,
    "GREENROOM_DAILY_BUDGET_USD": 1000,
    "GREENROOM_RECORDINGS_PER_WEEK": 1000,
    "GREENROOM_RECORDING_MINUTES": 30,
    "GREENROOM_BUFFER_MINUTES": 0,
}


class Launcher:
    def __init__(self, home, world, database_url, nursery, **settings):
        self.home, self._nursery, self._numbers = home, nursery, itertools.count()
        # Nothing here uses TLS, and every connection would still load the machine's whole list of authorities.
        settings["SSL_CERT_FILE"] = Certificate().write_authority(home / "authority.pem")
        self._env = Greenroom(home, DATABASE_URL=database_url, **SETTINGS | world.settings | settings).env
        assert self.succeeds("mode", "auto", "--yes")

    def start(self, *arguments, **settings):
        """Returns the process and its log."""
        env, log = self._env | settings, self.home / f"{next(self._numbers):04}-{arguments[0]}.log"
        return self._nursery.start(arguments, env, log), log

    def succeeds(self, *arguments):
        return self.start(*arguments)[0].wait(300) == 0
