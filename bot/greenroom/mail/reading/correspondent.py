"""Works out whom an answer should go to."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from greenroom.domain.mail import SenderSource
from greenroom.mail.reading.addresses import Mailbox, is_no_reply, is_own, mailbox_in_text, tidy_name
from greenroom.mail.reading.form_labels import is_address_label, is_name_label
from greenroom.mail.reading.forwards import Letter

_WEBSITE_SENDER = re.compile(
    r"(?:wordpress|www-data|apache|webmaster|website|webforms?|(?:contact-?)?forms?|form-\w+|formresponses|"
    r"submissions?|notifications?|notify|mailer)(?:\+[^@]*)?@"
)
_FORM_SUBJECT = re.compile(r"\b(?:form (?:submission|entry|response)|contact form|new submission)\b", re.I)
_NUMBERING = re.compile(r"^\d{1,2}\. ")


@dataclass(frozen=True)
class Correspondent:
    mailbox: Mailbox
    source: SenderSource
    is_from_a_form: bool = False
    """Also true of a form's mail that was then forwarded."""


def find_correspondent(letter: Letter, own_addresses: Collection[str]) -> Correspondent:
    author, reply_to = letter.author, letter.reply_to
    if is_own(reply_to.address, own_addresses) or is_no_reply(reply_to.address):
        reply_to = Mailbox()
    has_reply_to = reply_to.address not in ("", author.address)

    mailbox, source = author, SenderSource.FROM
    if _comes_from_a_website(letter, own_addresses):
        # The host's own reply may well say "Email: ..."; a form's mail is never a reply.
        filled_in = Mailbox() if letter.is_reply else _filled_in(letter.text, own_addresses)
        if has_reply_to:
            mailbox, source = Mailbox(reply_to.address, reply_to.name or filled_in.name), SenderSource.FORM
        elif filled_in.address not in ("", author.address):
            mailbox, source = filled_in, SenderSource.FORM
    elif has_reply_to:
        mailbox, source = Mailbox(reply_to.address, reply_to.name or author.name), SenderSource.REPLY_TO
    is_from_a_form = source is SenderSource.FORM and not letter.is_reply
    return Correspondent(mailbox, SenderSource.FORWARD if letter.forwarder_notes else source, is_from_a_form)


def _comes_from_a_website(letter: Letter, own_addresses: Collection[str]) -> bool:
    address = letter.author.address
    return (
        is_own(address, own_addresses)
        or is_no_reply(address)
        or _WEBSITE_SENDER.match(address) is not None
        or _FORM_SUBJECT.search(letter.subject) is not None
    )


def _filled_in(text: str, own_addresses: Collection[str]) -> Mailbox:
    """The answers to "Email" and "Name", each on the line of its label or on the next."""
    lines = [line.strip() for line in text.split("\n") if line.strip()][:200]
    found, name = Mailbox(), ""
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        label, _, answer = _NUMBERING.sub("", line).replace("\t", ":", 1).partition(":")
        answer = answer.strip("*: ") or following
        if not found.address and is_address_label(label):
            box = mailbox_in_text(answer)
            found = box if box.address and not is_own(box.address, own_addresses) else found
        elif not name and is_name_label(label):
            name = tidy_name(answer)
    return Mailbox(found.address, name or found.name)
