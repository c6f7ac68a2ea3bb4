"""Imported mail from before Greenroom."""

import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import NamedTuple

from sqlalchemy import bindparam, select

from greenroom.domain.records.past_mail import Mark, PastMail
from greenroom.ledger.records.past_replies import REVISION
from greenroom.ledger.schema import controls, past_mails, past_threads, vectors
from greenroom.ledger.section import Section, columns_of, in_batches
from greenroom_agents.contracts import Kind

CONTROLS = "history-"
"""Starts the name of every control that goes when the imported mail does."""

_NAMELESS = {"author": "", "sender": "", "sender_name": "", "recipients": (), "subject": "", "text": ""}
_ERASED = _NAMELESS | {"mark": Mark.ERASED, "kind": None, "guest_name": None, "thread_id": None}
# `forget` may have come between an import's read and its write.
_ONE = past_mails.update().where(
    past_mails.c.id == bindparam("mail"), past_mails.c.mark.is_distinct_from(Mark.ERASED)
)


class NewMail(NamedTuple):
    fingerprint: str
    mail: PastMail
    text: str


class Sorted(NamedTuple):
    mail: int
    kind: Kind
    is_sure: bool
    guest_name: str | None


class PastMails(Section):
    def add(self, mails: Sequence[NewMail]) -> int:
        """How many were not there yet."""
        rows = {each.fingerprint: each for each in reversed(mails)}
        known = select(past_mails.c.fingerprint).where(past_mails.c.fingerprint.in_(rows))
        for fingerprint in self._db.scalars(known):
            del rows[fingerprint]
        values = []
        for each in reversed(rows.values()):
            row = asdict(each.mail) | {"fingerprint": each.fingerprint, "text": each.text}
            del row["id"]
            values.append(row | (_ERASED if each.mail.mark is Mark.ERASED else {}))
        if values:
            self._db.execute(self._upsert(past_mails).on_conflict_do_nothing(), values)
        return len(values)

    def all(self) -> list[PastMail]:
        query = select(*columns_of(PastMail, past_mails)).execution_options(yield_per=500)
        return [PastMail(*row) for row in self._db.execute(query)]

    def with_texts(self) -> Iterator[tuple[PastMail, str]]:
        query = select(*columns_of(PastMail, past_mails), past_mails.c.text)
        for *mail, text in self._db.execute(query.execution_options(yield_per=200)):
            yield PastMail(*mail), text

    def texts(self, mail_ids: Iterable[int]) -> dict[int, str]:
        query = select(past_mails.c.id, past_mails.c.text)
        return {
            mail_id: text
            for some in in_batches(mail_ids)
            for mail_id, text in self._db.execute(query.where(past_mails.c.id.in_(some)))
        }

    def note_sorted(self, found: Sequence[Sorted]) -> None:
        self._db.execute(_ONE, [each._asdict() for each in found])

    def place(self, thread_ids: Mapping[int, int | None]) -> None:
        """By the id of each mail."""
        if thread_ids:
            self._db.execute(_ONE, [{"mail": mail, "thread_id": each} for mail, each in thread_ids.items()])

    def drop_texts(self, mail_ids: Sequence[int]) -> None:
        written = past_mails.c.id.in_(mail_ids), past_mails.c.text != ""
        self._db.execute(past_mails.update().where(*written), {"text": ""})

    def erase(self, mail_ids: Iterable[int]) -> None:
        """With the threads that they open. Their hashes stay, so that no import brings them back."""
        for some in in_batches(mail_ids):
            self._db.execute(past_threads.delete().where(past_threads.c.opening_id.in_(some)))
            self._db.execute(past_mails.update().where(past_mails.c.id.in_(some)), _ERASED)
        # A vector is stored under a hash, so whose it is cannot be told. All are a cache.
        self._db.execute(vectors.delete())
        self.note_change()

    def clear(self) -> None:
        self._db.execute(past_threads.delete())
        self._db.execute(past_mails.delete().where(past_mails.c.mark.is_distinct_from(Mark.ERASED)))
        self._db.execute(vectors.delete())
        self._db.execute(controls.delete().where(controls.c.name.startswith(CONTROLS)))

    def note_change(self) -> None:
        """Not a count, which a restore could bring to the same number with other mail."""
        self._put(controls, name=REVISION, value=uuid.uuid4().hex)
