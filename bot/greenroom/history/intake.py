"""Keeps what learning needs of each past mail: no raw mail, attachment or quoted history."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from greenroom.domain.cases.conversation import has_reply_prefix, is_bare_nudge
from greenroom.domain.mail import FiledAs, Incoming, Mail, SenderSource, Unsettled
from greenroom.domain.records.past_mail import Mark, PastMail
from greenroom.history.erasure import IsForgotten, addresses_in
from greenroom.judging.judge import pitch_input
from greenroom.ledger.books import Books, Ledger
from greenroom.ledger.records.past_mails import NewMail, PastMails
from greenroom_agents.skimming import seems_to_offer_a_guest

# The agents read no further.
_PITCH_CHARACTERS = 8000
_OTHER_CHARACTERS = 3000
_NUDGE_CHARACTERS = 600
_MOST_RECIPIENTS = 20
_MOST_REFERENCES = 10
_MAILS_AT_ONCE = 100
_REFUSALS_SHOWN = 5
_CLOCKS_DIFFER = timedelta(days=1)
_FIRST_MAIL_YEAR = 1990


@dataclass
class Tally:
    new: int = 0
    known: int = 0
    skipped: int = 0
    """Spam, drafts, chats and automatic mail."""
    unreadable: int = 0
    refusals: list[str] = field(default_factory=list)
    """Why the first few could not be read."""


@dataclass(frozen=True)
class Intake:
    ledger: Ledger
    own_addresses: frozenset[str]
    is_forgotten: IsForgotten
    tally: Tally = field(default_factory=Tally)

    def store(
        self,
        mails: Iterable[Incoming],
        advance: Callable[[], object],
        note_place: Callable[[Books], None] = lambda books: None,
    ) -> None:
        """`note_place` is called in each transaction, which stores all the mail that has been taken so far."""
        batch: list[NewMail] = []
        for count, incoming in enumerate(mails, 1):
            if incoming.mail is None:
                self.tally.unreadable += 1
                if len(self.tally.refusals) < _REFUSALS_SHOWN:
                    self.tally.refusals.append(f"{incoming.source}: {incoming.refusal}")
            elif self._is_noise(incoming.mail):
                self.tally.skipped += 1
            else:
                batch.append(self._kept(incoming.mail))
            advance()
            if count % _MAILS_AT_ONCE == 0:
                self._save(batch, note_place)
                batch = []
        self._save(batch, note_place)

    def _save(self, batch: list[NewMail], note_place: Callable[[Books], None]) -> None:
        with self.ledger.write(alone=False) as books:
            added = books.of(PastMails).add(batch)
            note_place(books)
        self.tally.new += added
        self.tally.known += len(batch) - added

    def _is_noise(self, mail: Mail) -> bool:
        """A deleted pitch was seen and not wanted, while deleted mail of the host's may be a draft."""
        if mail.automatic or not mail.sender:
            return True
        if mail.filed_as is FiledAs.DELETED:
            return mail.author in self.own_addresses
        return mail.filed_as not in (None, FiledAs.SENT)

    def _is_the_hosts(self, mail: Mail) -> bool:
        """A website's form may write from the host's address, and the host may forward a pitch to the show."""
        if mail.author not in self.own_addresses:
            return False
        is_to_the_show = not self.own_addresses.isdisjoint(mail.recipients)
        is_an_answer = mail.sender_source is not SenderSource.FORWARD and _is_a_reply(mail)
        return mail.sender in self.own_addresses or is_an_answer or not is_to_the_show

    def _kept(self, mail: Mail) -> NewMail:
        by_host = self._is_the_hosts(mail)
        if mail.written_by_greenroom or (by_host and mail.sender_source is SenderSource.FORWARD):
            text = ""
        elif by_host or (mail.references and mail.quoted_text):
            text = mail.full_text[:_OTHER_CHARACTERS]
        else:
            text = pitch_input([mail]).pitch_text[:_PITCH_CHARACTERS]
        past = PastMail(
            id=0,
            at=_written_at(mail, self.ledger.clock()),
            author=mail.author,
            sender=mail.author if by_host else mail.sender,
            sender_name="" if by_host else mail.sender_name,
            recipients=mail.recipients[:_MOST_RECIPIENTS],
            subject=mail.subject,
            link=_link(mail.message_id) if mail.message_id else "",
            refers_to=tuple(map(_link, mail.references[-_MOST_REFERENCES:])),
            mark=_mark(mail, by_host=by_host, is_passed_on=not by_host and mail.author in self.own_addresses),
        )
        if any(map(self.is_forgotten, addresses_in(past, text))):
            past = replace(past, mark=Mark.ERASED)
        return NewMail(_fingerprint(mail, by_host=by_host), past, text)


def _mark(mail: Mail, *, by_host: bool, is_passed_on: bool) -> Mark | None:
    if mail.written_by_greenroom:
        return Mark.BY_GREENROOM
    if mail.filed_as is FiledAs.SENT and not is_passed_on:
        return Mark.SENT
    if by_host:
        return None
    if Unsettled.ANSWERED in mail.unsettled:
        return Mark.ANSWERED
    # A form's or a PR tool's mail has a newsletter's headers too.
    is_bulk = mail.forbids_auto_reply and mail.sender_source is not SenderSource.FORM
    if is_bulk and not seems_to_offer_a_guest(mail.subject, mail.text):
        return Mark.BULK
    is_short = len(mail.text) < _NUDGE_CHARACTERS
    return Mark.NUDGE if is_short and is_bare_nudge(mail.text, "", [mail.sender_name]) else None


def _is_a_reply(mail: Mail) -> bool:
    return bool(mail.references) or has_reply_prefix(mail.subject)


def _written_at(mail: Mail, now: datetime) -> datetime:
    """Its own Date if that can be true: a mailbox that was moved has all its mail arriving on one day."""
    latest = min(mail.received_at or now, now)
    if mail.date and mail.date.year >= _FIRST_MAIL_YEAR and mail.date <= latest + _CLOCKS_DIFFER:
        return mail.date
    return latest


def _fingerprint(mail: Mail, *, by_host: bool) -> str:
    """A case's, for the same mail in any folder. The host may send the very same words to many people."""
    changes: dict[str, object] = {"filed_as": None}
    if by_host and not mail.message_id:
        changes["references"] = (*mail.references, *mail.recipients)
    return Incoming("", b"", mail.model_copy(update=changes)).fingerprint


def _link(message_id: str) -> str:
    return hashlib.sha256(message_id.encode(errors="replace")).hexdigest()[:16]
