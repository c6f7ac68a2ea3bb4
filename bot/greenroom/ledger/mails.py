"""Stored mail, and the headers that tie it into threads."""

import hashlib
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import bindparam, select

from greenroom.domain.case import Role
from greenroom.domain.conversation import words
from greenroom.domain.mail import Incoming, Mail
from greenroom.ledger.prepared import Prepared
from greenroom.ledger.schema import mails, thread_links
from greenroom.ledger.section import Section, columns_of

_SEARCHED_CHARACTERS = 5000
_LINKED_REFERENCES = 50


@dataclass(frozen=True)
class StoredMail:
    id: int
    case_id: int
    role: Role
    source: str
    received_at: datetime
    uidvalidity: int | None
    uid: int | None
    mail: Mail | None
    """None when it was refused."""


_STORED = select(*columns_of(StoredMail, mails))
_WITH_FINGERPRINT = Prepared(_STORED.where(mails.c.fingerprint == bindparam("fingerprint")))
_OF_CASE = Prepared(_STORED.where(mails.c.case_id == bindparam("case")).order_by(mails.c.id))
_AN_UNREAD = Prepared(
    select(mails.c.id).where(mails.c.case_id == bindparam("case"), mails.c.role == Role.UNREAD)
)
_ANSWERING = select(thread_links.c.mail_id).where(
    thread_links.c.link == bindparam("own"), ~thread_links.c.is_own
)
_LATEST = _STORED.order_by(mails.c.id.desc()).limit(50)
_ANSWERS = Prepared(_LATEST.where(mails.c.id.in_(_ANSWERING)))
_LINK = Prepared(thread_links.insert())


class Mails(Section):
    def add(self, case_id: int, incoming: Incoming, role: Role) -> int:
        return self._add(
            mails,
            case_id=case_id,
            fingerprint=incoming.fingerprint,
            role=role,
            source=incoming.source,
            received_at=self._now,
            searchable=_searchable(incoming.mail),
            mail=incoming.mail,
            raw=incoming.raw,
        )

    def link(self, mail_id: int, mail: Mail) -> None:
        """Lets later mail find this one's case."""
        links = dict.fromkeys(_references(mail), False)
        if mail.message_id:
            links[_link(mail.message_id)] = True
        for link, is_own in links.items():
            self._run(_LINK, link=link, mail_id=mail_id, is_own=is_own)

    def with_fingerprint(self, fingerprint: str) -> StoredMail | None:
        return self._first(StoredMail, _WITH_FINGERPRINT, fingerprint=fingerprint)

    def of_case(self, case_id: int) -> list[StoredMail]:
        return self._all(StoredMail, _OF_CASE, case=case_id)

    def has_unread(self, case_id: int) -> bool:
        return self._value(_AN_UNREAD, case=case_id) is not None

    def in_thread_with(self, mail: Mail) -> list[StoredMail]:
        """Newest first. Sharing a Message-ID alone ties nothing together, since some senders reuse theirs."""
        own = _link(mail.message_id) if mail.message_id else None
        if not mail.references:
            return self._all(StoredMail, _ANSWERS, own=own)
        referred_to = select(thread_links.c.mail_id).where(thread_links.c.link.in_(_references(mail)))
        return self._all(StoredMail, _LATEST.where(mails.c.id.in_(_ANSWERING.union(referred_to))), own=own)

    def raw(self, mail_id: int) -> bytes:
        return bytes(self._db.execute(select(mails.c.raw).where(mails.c.id == mail_id)).scalar_one())

    def assign(self, mail_id: int, case_id: int, role: Role) -> None:
        self._change(mails, mail_id, case_id=case_id, role=role)

    def locate(self, mail_id: int, uidvalidity: int, uid: int) -> None:
        self._change(mails, mail_id, uidvalidity=uidvalidity, uid=uid)

    def set_parsed(self, mail_id: int, mail: Mail) -> None:
        self._change(mails, mail_id, mail=mail, searchable=_searchable(mail))


def _searchable(mail: Mail | None) -> str:
    if mail is None:
        return ""
    return " ".join(
        words(f"{mail.sender} {mail.sender_name} {mail.subject} {mail.text[:_SEARCHED_CHARACTERS]}")
    )


def _references(mail: Mail) -> list[str]:
    return [_link(reference) for reference in mail.references[-_LINKED_REFERENCES:]]


def _link(message_id: str) -> str:
    return hashlib.sha256(message_id.encode()).hexdigest()[:32]
