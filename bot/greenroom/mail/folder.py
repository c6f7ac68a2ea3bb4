"""Writes replies as .eml files, for when no SMTP server is set."""

import hashlib
import os
import re
import uuid
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path

from greenroom.domain.mail import Reply
from greenroom.mail.compose import compose
from greenroom.mail.ports import Connection, Receipt
from greenroom_agents.errors import Outage


class FolderTransport:
    def __init__(self, path: Path | str) -> None:
        self._folder = Path(path)

    def connect(self) -> AbstractContextManager[Connection]:
        return nullcontext(self)

    def transmit(self, reply: Reply) -> Receipt:
        raw = compose(reply)
        target = self._folder / _file_name(reply)
        unfinished = self._folder / f".{uuid.uuid4().hex}.tmp"
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with unfinished.open("wb") as file:
                file.write(raw)
                file.flush()
                os.fsync(file.fileno())
            unfinished.replace(target)
        except OSError as error:
            with suppress(OSError):
                unfinished.unlink()
            problem = f"Cannot write replies to {self._folder} ({error.strerror})"
            raise Outage("smtp", f"{problem}; make that folder writable, or set SMTP_URL.") from error
        return Receipt(raw, written_to=str(target))


def _file_name(reply: Reply) -> str:
    """The same for the same Message-ID, so that writing a reply again replaces it."""
    readable = re.sub(r"[^A-Za-z0-9]+", "-", reply.message_id.partition("@")[0]).strip("-")[:40] or "reply"
    return f"{readable}-{hashlib.sha256(reply.message_id.encode()).hexdigest()[:12]}.eml"
