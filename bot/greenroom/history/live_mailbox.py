"""Importing from the live mailbox. Each folder goes on from where the last import stopped."""

from collections.abc import Iterator

from greenroom.base.progress import StartBar
from greenroom.domain.mail import Incoming
from greenroom.history.intake import Intake
from greenroom.ledger.books import Books
from greenroom.ledger.records.past_mails import CONTROLS
from greenroom.mail.ports import MailArchive, Place, Withheld


def store_from_mailbox(intake: Intake, archive: MailArchive, start: StartBar) -> None:
    for folder in archive.folders():
        _store_folder(intake, archive, folder, start)


def _store_folder(intake: Intake, archive: MailArchive, folder: str, start: StartBar) -> None:
    control = f"{CONTROLS}read:{archive.name}:{folder}"
    with intake.ledger.read() as books:
        cursor = Place(*stored) if (stored := books.controls.get(control)) else None
    count, mails = archive.read_after(folder, cursor)

    def taken() -> Iterator[Incoming]:
        nonlocal cursor
        has_a_gap = False
        for place, incoming in mails:
            # What the server keeps back is asked for again by the next import.
            has_a_gap |= isinstance(incoming, Withheld)
            cursor = cursor if has_a_gap else place
            yield incoming

    def note_place(books: Books) -> None:
        if cursor:
            books.controls.set(control, [cursor.uidvalidity, cursor.uid])

    intake.store(taken(), start(f"Reading {folder}", count), note_place)
