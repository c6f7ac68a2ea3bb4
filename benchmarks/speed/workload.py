"""What the speed benchmarks share: distinct pitches, agents and a mail server that take no time, and databases."""

import itertools
import json
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from email.message import EmailMessage
from pathlib import Path

from greenroom.cli.terminal import start_logging
from greenroom.domain.mail import Reply
from greenroom.ledger.books import Clock, system_clock
from greenroom.mail.ports import Receipt
from greenroom.wiring.features import Settings
from greenroom.wiring.parts import Parts
from tests.support.bench import copy_show_files
from tests.support.judges import ScriptedJudges
from tests.support.mails import HOST, mail
from tests.support.postgres import postgres_server
from tests.support.sample import SAMPLE

DATABASES = ("sqlite", "postgresql")
_SAMPLES = [json.loads(line) for line in (SAMPLE / "inbox.jsonl").read_text(encoding="utf-8").splitlines()]
_NAMES = ["".join(letters).title() for letters in itertools.product("bdklmnprst", "aeiou", repeat=3)]


def numbered_pitch(number: int, quality: str = "borderline") -> EmailMessage:
    """A pitch of ordinary length. Its sender, guest and sentences are its own, so no cache makes it lighter."""
    guest = f"Ada {_NAMES[number]}"
    body = _SAMPLES[0]["body"].replace(". ", f" ({number}). ")
    text = f"Guest: {guest}\nThis is a {quality} pitch.\n{body}"
    return mail(text, sender=f"Pat Lee <pat@agency{number}.example>", subject=f"Guest idea: {guest}")


class InstantPost:
    def __init__(self) -> None:
        self.recipients: list[str] = []

    def connect(self) -> AbstractContextManager["InstantPost"]:
        return nullcontext(self)

    def transmit(self, reply: Reply) -> Receipt:
        self.recipients.append(reply.recipient)
        return Receipt(reply.body.encode())


def instant_parts(home: Path, url: str, clock: Clock = system_clock, **settings: object) -> Parts:
    """The real wiring, but for the agents and the mail server."""
    start_logging("error")
    copy_show_files(home)
    values = {
        "GREENROOM_HOME": home,
        "DATABASE_URL": url,
        "GREENROOM_FROM": f"Imogen Host <{HOST}>",
        "GREENROOM_TIMEZONE": "UTC",
        "GREENROOM_CHECK_TIME": "off",
        "GREENROOM_UNDO_SECONDS": 0,
        "GREENROOM_REPLIES_PER_HOUR": 1_000_000,
    }
    parts = Parts(Settings(**values | settings), clock)
    parts.agents, parts.transport = ScriptedJudges().agents, InstantPost()
    return parts


@contextmanager
def new_databases(kind: str) -> Iterator[Callable[[], str]]:
    """Each call gives the address of an empty database that syncs every commit to disk."""
    if kind == "postgresql":
        with postgres_server(durable=True) as server:
            yield server.new_database
    else:
        with tempfile.TemporaryDirectory() as folder:
            numbers = itertools.count()
            yield lambda: f"sqlite:///{folder}/{next(numbers)}.db"
