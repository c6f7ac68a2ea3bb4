"""Writes replies as .eml files, for when no SMTP server is set."""

import hashlib
import re
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from greenroom.base.disk import write_whole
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
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_whole(target, raw)
        except OSError as error:
            problem = f"Cannot write replies to {self._folder} ({error.strerror})"
            raise Outage("smtp", f"{problem}; make that folder writable, or set SMTP_URL.") from error
        return Receipt(raw, written_to=str(target))


def _file_name(reply: Reply) -> str:
    """The same for the same Message-ID, so that writing a reply again replaces it."""
    readable = re.sub(r"[^A-Za-z0-9]+", "-", reply.message_id.partition("@")[0]).strip("-")[:40] or "reply"
    return f"{readable}-{hashlib.sha256(reply.message_id.encode()).hexdigest()[:12]}.eml"
