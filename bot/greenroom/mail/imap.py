"""A live mailbox over IMAP."""

import email
import email.policy
import imaplib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from threading import Event
from typing import Any

from imapclient import SEEN, IMAPClient

from greenroom.domain.mail import MAX_MAIL_BYTES, Incoming
from greenroom.mail import outages
from greenroom.mail.accounts import Account
from greenroom.mail.imap_connection import ImapConnection
from greenroom.mail.imap_folders import examine, find_sent
from greenroom.mail.imap_tags import is_gmail, tag_mail
from greenroom.mail.imap_watch import InboxWatch
from greenroom.mail.network import TIMEOUT_SECONDS
from greenroom.mail.ports import Folder, Place

MEGABYTE = 1024 * 1024
BATCH_MAILS, BATCH_BYTES = 50, 8 * MEGABYTE


class _Renumbered(Exception):
    """The folder's UIDVALIDITY changed while it was being read."""


@dataclass(frozen=True)
class _Listed:
    """What is known of a mail before it is downloaded."""

    uid: int
    size: int
    received: datetime


class ImapMailbox:
    """Every step opens its folder anew and holds the connection only briefly, so steps may interleave."""

    def __init__(
        self, account: Account, read: Callable[[bytes, str], Incoming], *, timeout: float = TIMEOUT_SECONDS
    ) -> None:
        self._account, self._read = account, read
        self._connection = ImapConnection(account, timeout)
        self._watch = InboxWatch(
            ImapConnection(account, timeout), account.folder, lambda: self.end_of(Folder.INBOX)
        )

    @property
    def name(self) -> str:
        return f"{self._account.user}@{self._account.server}/{self._account.folder}"

    def end_of(self, folder: Folder) -> Place | None:
        """A missing inbox is an Outage and not None, because it means a mistake in the setting."""
        opened = self._connection.run(lambda client: self._open(client, folder))
        return opened[1] if opened else None

    def read_after(self, folder: Folder, cursor: Place, since: datetime) -> Iterator[tuple[Place, Incoming]]:
        for _ in range(2):
            with suppress(_Renumbered):
                yield from self._read_after(folder, cursor, since)
                return
        raise outages.not_now(self._account, "it keeps renumbering the folder")

    def wait_for_mail(self, stop: Event, seconds: float) -> None:
        """The first call returns at once, since nothing is known yet of what the caller has read."""
        self._watch.wait(stop, seconds)

    def tag(self, place: Place, outcome: str) -> None:
        self._connection.run(lambda client: tag_mail(client, self._account.folder, place, outcome))

    def has_sent(self, message_id: str) -> bool:
        def look(client: IMAPClient) -> bool:
            return self._open(client, Folder.SENT) is not None and _holds(client, message_id)

        return self._connection.run(look)

    def file_sent(self, message_id: str, raw: bytes) -> None:
        def file(client: IMAPClient) -> None:
            if self._account.is_microsoft or is_gmail(client):
                return
            if (opened := self._open(client, Folder.SENT)) and not _holds(client, message_id):
                client.append(opened[0], raw, flags=[SEEN])

        self._connection.run(file)

    def close(self) -> None:
        """Also ends a wait that is under way. Never raises."""
        self._watch.close()
        self._connection.close()

    def _open(self, client: IMAPClient, folder: Folder) -> tuple[str, Place] | None:
        """The folder's name on the server and its end."""
        if folder is Folder.SENT:
            name = find_sent(client)
            return (name, examine(client, name)) if name else None
        name = self._account.folder
        try:
            return name, examine(client, name)
        except imaplib.IMAP4.abort:
            raise
        except imaplib.IMAP4.error:
            existing = [each for _, _, each in client.list_folders()]
            if name in existing:
                raise
            fix = f"end {self._account.setting_name} with one of {', '.join(sorted(existing)[:20])}"
            raise outages.outage(self._account, f"has no folder {name!r}", fix) from None

    def _read_after(self, folder: Folder, cursor: Place, since: datetime) -> Iterator[tuple[Place, Incoming]]:
        def search(client: IMAPClient) -> tuple[str, int, list[int]]:
            if (opened := self._open(client, folder)) is None:
                return "", 0, []
            name, end = opened
            if end.uidvalidity != cursor.uidvalidity:
                # SINCE compares dates in the server's time zone, so ask for more and filter by the time.
                uids = client.search(["SINCE", (since - timedelta(days=2)).date()])
            else:
                # "n:*" matches the last mail even when its UID is below n.
                uids = [uid for uid in client.search(f"UID {cursor.uid + 1}:*") if uid > cursor.uid]
            return name, end.uidvalidity, sorted(uids)

        name, uidvalidity, uids = self._connection.run(search)
        for start in range(0, len(uids), BATCH_MAILS):
            listed = self._list(name, uidvalidity, uids[start : start + BATCH_MAILS])
            if uidvalidity != cursor.uidvalidity:
                listed = [each for each in listed if each.received >= since.replace(microsecond=0)]
            for batch in _batches(listed):
                yield from self._download(name, uidvalidity, batch)

    def _list(self, name: str, uidvalidity: int, uids: list[int]) -> list[_Listed]:
        found = self._fetch(name, uidvalidity, uids, "RFC822.SIZE", "INTERNALDATE")
        return [
            _Listed(uid, data.get(b"RFC822.SIZE") or 0, data.get(b"INTERNALDATE") or datetime.now(UTC))
            for uid, data in sorted(found.items())
        ]

    def _download(
        self, name: str, uidvalidity: int, batch: list[_Listed]
    ) -> Iterator[tuple[Place, Incoming]]:
        too_large = batch[0].size > MAX_MAIL_BYTES
        section = "HEADER.FIELDS (FROM SUBJECT)" if too_large else ""
        found = self._fetch(name, uidvalidity, [each.uid for each in batch], f"BODY.PEEK[{section}]")
        for mail in batch:
            # A mail that was deleted since the search is simply not in the answer.
            if (data := found.pop(mail.uid, None)) is None:
                continue
            raw = next((value for key, value in data.items() if key.startswith(b"BODY[")), None) or b""
            incoming = _too_large(mail, raw) if too_large else self._read(raw, f"imap:{name}/{mail.uid}")
            yield Place(uidvalidity, mail.uid), replace(incoming, received_at=mail.received)

    def _fetch(
        self, name: str, uidvalidity: int, uids: list[int], *items: str
    ) -> dict[int, dict[bytes, Any]]:
        def fetch(client: IMAPClient) -> dict[int, dict[bytes, Any]]:
            if examine(client, name).uidvalidity != uidvalidity:
                raise _Renumbered
            return dict(client.fetch(uids, items))

        return self._connection.run(fetch)


def _holds(client: IMAPClient, message_id: str) -> bool:
    return bool(client.search(["HEADER", "Message-ID", message_id]))


def _batches(mails: list[_Listed]) -> Iterator[list[_Listed]]:
    """A mail over BATCH_BYTES, and so any that is too large to download, is a batch by itself."""
    batch: list[_Listed] = []
    for mail in mails:
        if batch and sum(each.size for each in batch) + mail.size > BATCH_BYTES:
            yield batch
            batch = []
        batch.append(mail)
    if batch:
        yield batch


def _too_large(mail: _Listed, headers: bytes) -> Incoming:
    """The source has no UID in it, so that the mail is known again after a renumbering."""
    sender, subject = _header(headers, "From") or "an unknown sender", _header(headers, "Subject")
    return Incoming(
        source=f'"{subject}" from {sender}, received {mail.received.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC',
        raw=b"",
        refusal=(
            f"At {mail.size / MEGABYTE:.1f} MB it is over the limit of {MAX_MAIL_BYTES // MEGABYTE} MB; "
            "read it in your mail client."
        ),
    )


def _header(headers: bytes, name: str) -> str:
    # Read as free text, because the parser for addresses raises on some malformed ones.
    fields = email.message_from_string(headers.decode(errors="replace"), policy=email.policy.compat32)
    text = str(email.policy.default.header_factory("Subject", " ".join(str(fields.get(name, "")).split())))
    return "".join(filter(str.isprintable, text))[:200]
