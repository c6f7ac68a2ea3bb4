"""The folders that stand in for Sent where there is no mailbox: replies as files, and copies of those sent."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from greenroom.base.disk import cannot_write, write_whole
from greenroom.ledger.books import Ledger
from greenroom.ledger.running.tasks import Lease
from greenroom_agents.errors import Outage


@dataclass(frozen=True)
class SentCopies:
    data_folder: Path

    @property
    def outbox(self) -> Path:
        return self.data_folder / "outbox"

    @property
    def sent(self) -> Path:
        return self.data_folder / "sent"

    def keep(self, ledger: Ledger, lease: Lease) -> None:
        with ledger.read() as books:
            outgoing = books.outbox.get(int(lease.key))
        try:
            if outgoing.raw:
                self.sent.mkdir(mode=0o700, parents=True, exist_ok=True)
                write_whole(self._path(outgoing.message_id), outgoing.raw)
        except OSError as error:
            raise Outage("disk", cannot_write(self.sent, error)) from error

    def read(self) -> Iterator[tuple[bytes, str | None]]:
        """Each reply, and its path if it was written instead of sent."""
        for path in (*self.sent.glob("[!.]*"), *self.outbox.glob("*.eml")):
            try:
                yield path.read_bytes(), str(path) if path.parent == self.outbox else None
            except OSError as error:
                raise Outage("disk", f"Cannot read {path} ({error.strerror}); make it readable.") from error

    def drop_erased(self, ledger: Ledger) -> None:
        with ledger.read() as books:
            erased = books.lineage.erased_replies()
        for message_id in erased:
            with suppress(FileNotFoundError):
                self._path(message_id).unlink()

    def drop_written(self, file: Path) -> None:
        """The folder may have moved since the reply was written."""
        (self.outbox / file.name).unlink(missing_ok=True)

    def _path(self, message_id: str) -> Path:
        return self.sent / hashlib.sha256(message_id.encode()).hexdigest()[:32]
