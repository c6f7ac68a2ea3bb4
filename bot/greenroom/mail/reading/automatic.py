"""Recognises mail that no person wrote: bounces, auto-replies and reports.

Not flufl.bounce: 6.0.0 misses about a quarter of the bounces that the tests read.
"""

import re
from email.message import Message
from itertools import product

from greenroom.domain.mail import Automatic
from greenroom.mail.mime import structure
from greenroom.mail.mime.addresses import is_no_reply
from greenroom.mail.mime.headers import Headers, find_message_ids
from greenroom.mail.reading.automatic_words import (
    ABSENCE,
    ABSENCE_SUBJECT,
    AUTO_REPLY_SUBJECT,
    BOUNCE_SUBJECT,
    DAEMON,
    FAILURE,
    FORM_ANSWER,
    NOT_A_FAILURE,
    PERSONAL_VOICE,
    POSTMASTER,
    REPORT_SUBJECT,
    SERVER_OPENING,
    SERVER_TALK,
)
from greenroom.mail.reading.client_words import FORWARD_PREFIX
from greenroom.mail.reading.forwards import Letter

_REPORT_PARTS = ("feedback-report", "disposition-notification", "global-disposition-notification")
_AUTO_REPLY_HEADERS = ("x-autoreply", "x-autorespond", "x-autoresponder", "x-autoreply-from", "x-vacation")
_LIST_HEADERS = ("List-Id", "List-Unsubscribe", "List-Post", "List-Help", "List-Subscribe", "List-Owner")
_PRINTED_MESSAGE_ID = re.compile(r"^[> \t]{0,10}(?:original-)?message-id:\s{0,20}(\S{3,900})", re.I | re.M)
_PRINTED_OWN_ID = re.compile(r"^[> \t]{0,10}x-greenroom-id:\s{0,20}(\S{3,900})", re.I | re.M)
_OPENING_CHARS = 3_000


def classify(message: Message, headers: Headers, letter: Letter) -> Automatic | None:
    opening = " ".join(letter.text[:_OPENING_CHARS].split())
    parts = list(structure.own_parts(message))
    if any(part.get_content_subtype() in _REPORT_PARTS for part in parts) or _is_report(headers, letter):
        # A Sieve filter words its refusal as a read receipt.
        return (
            Automatic.BOUNCE
            if letter.subject.lower().startswith("automatically rejected")
            else Automatic.REPORT
        )
    statuses = [part for part in parts if part.get_content_subtype().endswith("delivery-status")]
    actions = {
        Headers(block).keyword("action") for part in statuses for block in structure.children(part)
    } - {""}
    if actions and actions <= {"delayed", "delivered", "relayed", "expanded", "deliverable"}:
        return Automatic.REPORT
    if actions:
        return Automatic.BOUNCE
    is_auto_reply = _is_auto_reply(headers, letter, opening)
    if statuses or _is_from_a_mail_server(message, headers, letter, opening):
        if is_auto_reply and AUTO_REPLY_SUBJECT.search(letter.subject) and not FAILURE.search(opening):
            return Automatic.AUTO_REPLY
        return (
            Automatic.REPORT
            if NOT_A_FAILURE.search(f"{letter.subject} {opening[:600]}")
            else Automatic.BOUNCE
        )
    return Automatic.AUTO_REPLY if is_auto_reply else None


def bounced_message_id(message: Message, letter: Letter) -> str | None:
    """Servers return the mail whole, as headers only, or pasted into their own text."""
    texts = []
    for part in structure.own_parts(message):
        if part.get_content_maintype() == "message":
            for inner in structure.children(part):
                if found := Headers(inner).message_id():
                    return found
        elif part.get_content_subtype() == "rfc822-headers":
            texts.append(structure.part_text(part))
    texts += [
        letter.text,
        *(structure.part_text(part) for part in letter.files[:5] if not part.is_multipart()),
    ]
    for pattern, text in product((_PRINTED_OWN_ID, _PRINTED_MESSAGE_ID), texts):
        if (printed := pattern.search(text)) and (ids := find_message_ids(printed[1])):
            return ids[0]
    return None


def header_forbidding_auto_reply(headers: Headers, sender: str) -> str | None:
    """RFC 3834. X-Auto-Response-Suppress counts too: it is the sender asking for no automatic answer."""
    if (submitted := headers.keyword("auto-submitted")) not in ("", "no"):
        return f"Auto-Submitted: {submitted[:40]}"
    if _has_null_return_path(headers):
        return "Return-Path: <>"
    if (precedence := headers.keyword("precedence")) in ("bulk", "list", "junk", "auto_reply"):
        return f"Precedence: {precedence}"
    if listed := next((name for name in _LIST_HEADERS if name.lower() in headers), None):
        return listed
    if re.search(r"(?i)\b(?:all|autoreply)\b", headers.first("x-auto-response-suppress")):
        return "X-Auto-Response-Suppress"
    if is_no_reply(sender) or DAEMON.match(sender):
        return f"From: {sender}"
    return None


def _has_null_return_path(headers: Headers) -> bool:
    path = headers.first("return-path").lower().strip("<> ")
    return "return-path" in headers and (path in ("", "null") or DAEMON.match(path) is not None)


def _is_unattended(headers: Headers, letter: Letter) -> bool:
    address = letter.author.address
    return (
        _has_null_return_path(headers)
        or headers.keyword("auto-submitted") not in ("", "no")
        or is_no_reply(address)
        or not address
    )


def _is_report(headers: Headers, letter: Letter) -> bool:
    # Hotmail's complaints and DMARC summaries use no standard type.
    if "x-hmxmroriginalrecipient" in headers or "x-original-hmxmr-recipient" in headers:
        return True
    return REPORT_SUBJECT.match(letter.subject) is not None


def _is_from_a_mail_server(message: Message, headers: Headers, letter: Letter, opening: str) -> bool:
    author = headers.text("from")
    is_declared = message.get_content_type() == "multipart/report" or "x-failed-recipients" in headers
    if is_declared or DAEMON.search(author):
        return True
    tells_of_delivery = bool(FAILURE.search(opening) or NOT_A_FAILURE.search(opening))
    signs = (
        tells_of_delivery + bool(BOUNCE_SUBJECT.search(letter.subject)) + bool(SERVER_TALK.search(opening))
    )
    # Websites send their contact forms from postmaster@ or no-reply@ too, with the visitor in Reply-To.
    reply_to = letter.reply_to.address
    has_visitor = reply_to not in ("", letter.author.address) and not is_no_reply(reply_to)
    if POSTMASTER.search(author):
        return signs > 0 or not (has_visitor or FORM_ANSWER.search(letter.text[:_OPENING_CHARS]))
    if _has_null_return_path(headers) or "x-mlserver" in headers:
        return signs > 0
    # From anyone else it may be a pitch about undeliverable mail, or a listener's complaint about it.
    if has_visitor or PERSONAL_VOICE.search(opening[:300]):
        return False
    if SERVER_OPENING.search(opening[:300]):
        return True
    return signs >= (2 if _is_unattended(headers, letter) else 3) and not FORWARD_PREFIX.match(letter.subject)


def _is_auto_reply(headers: Headers, letter: Letter, opening: str) -> bool:
    if (
        headers.keyword("auto-submitted") == "auto-replied"
        or "auto_reply" in (headers.keyword("precedence"), headers.keyword("x-precedence"))
        or any(
            name in headers and headers.keyword(name) not in ("no", "false") for name in _AUTO_REPLY_HEADERS
        )
        or headers.keyword("x-apple-action") == "vacation"
        or AUTO_REPLY_SUBJECT.match(letter.subject)
    ):
        return True
    # "Out of Office" is also the title of a book, and a guest may mention being away.
    says_absent, is_unattended = ABSENCE.search(opening[:500]) is not None, _is_unattended(headers, letter)
    if ABSENCE_SUBJECT.match(letter.subject):
        return says_absent or is_unattended or "in-reply-to" in headers
    return says_absent and is_unattended and letter.is_reply
