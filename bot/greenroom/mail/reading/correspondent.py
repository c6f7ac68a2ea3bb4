"""Works out whom an answer should go to."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import takewhile

from greenroom.domain.cases.contacts import are_colleagues
from greenroom.domain.mail import SenderSource
from greenroom.mail.forms.labels import (
    address_rank,
    is_address_label,
    is_first_name,
    is_last_name,
    is_name_label,
    may_hold_the_writers_address,
)
from greenroom.mail.forms.typed_addresses import only_an_address, typed_mailbox
from greenroom.mail.mime.addresses import Mailbox, is_no_reply, is_own, tidy_name
from greenroom.mail.reading.forwards import Letter

Answers = list[tuple[str, str]]

_WEBSITE_SENDER = re.compile(
    r"(?:wordpress|www-data|apache|webmaster|website|webforms?|(?:contact-?)?forms?|form-\w+|formresponses|"
    r"submissions?|notifications?|notify|mailer)(?:\+[^@]*)?@"
)
_FORM_SUBJECT = re.compile(r"\b(?:form (?:submission|entry|response)|contact form|new submission)\b", re.I)
_NUMBERING = re.compile(r"^\d{1,2}\. ")
_A_NAME = re.compile(r"[^\W\da-z][^\W\d]+(?:[ '-][^\W\d]+){0,3}[ '-][^\W\da-z][^\W\d]+")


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
        filled_in = Mailbox() if letter.is_reply else _filled_in(letter, own_addresses)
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


def _filled_in(letter: Letter, own_addresses: Collection[str]) -> Mailbox:
    """The answers to "Email" and "Name", each on the line of its label or on the next."""
    answers = _answers(letter.text)
    asked = sorted(
        (pair for pair in answers if is_address_label(pair[0])), key=lambda pair: address_rank(pair[0])
    )
    boxes = (typed_mailbox(answer) for _, answer in asked)
    found = next((box for box in boxes if box.address and not is_own(box.address, own_addresses)), Mailbox())
    name = (
        _first(answers, is_name_label) or f"{_first(answers, is_first_name)} {_first(answers, is_last_name)}"
    )
    if not asked and (
        _FORM_SUBJECT.search(letter.subject) or not is_own(letter.author.address, own_addresses)
    ):
        found = _unlabelled(answers, letter, own_addresses)
    return Mailbox(found.address, tidy_name(name) or found.name)


def _unlabelled(answers: Answers, letter: Letter, own_addresses: Collection[str]) -> Mailbox:
    """A form's fields may be called `field1` and `field2`. One address that is a whole answer is the visitor's."""
    addresses = {
        address
        for label, answer in answers
        if (address := only_an_address(answer)) and may_hold_the_writers_address(label)
        if not (is_own(address, own_addresses) or are_colleagues(address, letter.author.address))
    }
    if len(addresses) != 1:
        return Mailbox()
    above = takewhile(lambda answer: not only_an_address(answer), (answer for _, answer in answers))
    names = [answer for answer in above if _A_NAME.fullmatch(answer)]
    return Mailbox(addresses.pop(), names[-1] if names else "")


def _answers(text: str) -> Answers:
    lines = [line.strip() for line in text.split("\n") if line.strip()][:200]
    answers = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        label, _, answer = _NUMBERING.sub("", line).replace("\t", ":", 1).partition(":")
        if "@" not in label:
            answers.append((label, answer.strip("*: ") or following))
    return answers


def _first(answers: Answers, label_fits: Callable[[str], bool]) -> str:
    return next((answer for label, answer in answers if label_fits(label)), "")
