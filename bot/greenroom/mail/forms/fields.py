"""Writes a JSON object or a form's row as a mail, so that everything is stored and parsed in one way."""

import base64
import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from email.header import Header
from email.utils import format_datetime

from greenroom.base.saved_text import one_line, plain_key
from greenroom.base.written_dates import readings_of
from greenroom.mail.forms import labels
from greenroom.mail.forms.authors import take_author
from greenroom.mail.forms.row import FormRow, as_mailbox, as_text
from greenroom.mail.forms.webhooks import objects_in, unwrap
from greenroom.mail.limits import MAX_REFERENCES, MAX_SUBJECT_CHARS, MAX_TEXT_CHARS, Refusal
from greenroom.mail.mime.addresses import Mailbox
from greenroom.mail.mime.headers import find_message_ids

UNSURE_SENDER = "X-Form-Sender-Unsure"

_HTML_BODY = re.compile(r"\s*+<(?:!doctype|html|body|div|p|table|span|meta)[\s>]", re.IGNORECASE)
# These decide whether a mail may be answered, so they are kept when a workflow tool passes them on.
_PASSED_ON_HEADERS = (
    *("Auto-Submitted", "Precedence", "Return-Path", "List-Id", "List-Unsubscribe", "List-Post"),
    *("X-Auto-Response-Suppress", "X-Autoreply", "X-Autorespond", "X-Original-Sender", "X-Original-From"),
    *("Authentication-Results", "X-Greenroom", "Received"),
)
_HEADER_HOLDERS = ("headerlines", "headers", "internetmessageheaders", "messageheaders", "metadata")
_TIME_STAMP = re.compile(r".{6,30}\d:\d\d:\d\d.{0,20}")


def looks_like_mail(fields: Mapping[str, object]) -> bool:
    """A row needs someone to answer or a subject, and something said."""
    try:
        row = FormRow(unwrap(fields))
    except Refusal:
        return True  # Reading it gives the reason.
    if row.has((*labels.TEXT, *labels.HTML)) and row.has((*labels.ADDRESS, *labels.SUBJECT)):
        return True
    asked = [key for key in row.keys_where(labels.is_address_label) if key != "sender"]
    return any("@" in as_text(row.value(key)) for key in asked)


def looks_like_an_entry(fields: Mapping[str, object]) -> bool:
    """A form's row holds a message or a time stamp, even if no address is plainly its writer's."""
    row = FormRow(fields)
    return row.has(labels.TEXT) or any(
        readings_of(as_text(row.value(key))) for key in row.keys_where(labels.is_date_label)
    )


def compose(fields: Mapping[str, object], *, is_a_table: bool = False) -> bytes:
    """The same fields always give the same bytes. No value is written into a header as it came."""
    fields = unwrap(fields)
    row = FormRow(fields)
    has_a_body = "body" in row.left
    # Programs write mail so, and their other keys are no answers.
    is_canonical = has_a_body and "from" in row.left and not is_a_table
    given = take_headers(row)
    reply_to = as_mailbox(row.take(labels.REPLY_TO) or given.take(labels.REPLY_TO))
    found = take_author(row)
    author = found.mailbox
    if not author.address:
        author, reply_to = reply_to, Mailbox()
    subject = one_line(row.take_text(labels.SUBJECT))[:MAX_SUBJECT_CHARS]
    dates = _take_dates(row, is_a_form=not is_canonical) or readings_of(given.take_text(["date"]))
    date = format_datetime(min(dates)) if dates else ""
    headers = {
        "From": _format_mailbox(author) or "unknown:;",
        "Reply-To": _format_mailbox(reply_to),
        "To": as_mailbox(row.take(labels.RECIPIENTS)).address,
        "Subject": subject if subject.isascii() and "=?" not in subject else _encode_words(subject),
        "Date": date,
        "Message-ID": "".join(_take_ids(row, given, labels.MESSAGE_ID)[:1]),
        "In-Reply-To": "".join(_take_ids(row, given, labels.IN_REPLY_TO)[:1]),
        "References": "\r\n ".join(_take_ids(row, given, labels.REFERENCES)[-MAX_REFERENCES:]),
        **{name: _passed_on_value(given, name) for name in _PASSED_ON_HEADERS},
        UNSURE_SENDER: "" if found.is_sure else "yes",
    }
    if len(dates) == 1 and not (headers["Received"] or "from" in fields):
        headers["Received"] = f"by form; {date}"
    text = _take_body(row)
    text = "\n\n".join(filter(None, [text, _other_answers(row, only_questions=is_canonical)]))
    if not (text.strip() or subject):
        raise Refusal("It is not a mail: give it the fields from, subject and body.")
    asks_for_an_address = bool(row.keys_where(labels.is_address_label))
    if not (author.address or asks_for_an_address or has_a_body or is_a_table or looks_like_mail(fields)):
        raise Refusal("It has no valid address to answer: give it the fields from, subject and body.")
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items() if value)
    head += "MIME-Version: 1.0\r\nContent-Type: text/plain; charset=utf-8\r\n"
    head += "Content-Transfer-Encoding: base64\r\n"
    return f"{head}\r\n".encode("ascii") + base64.encodebytes(text.encode()).replace(b"\n", b"\r\n")


def take_headers(row: FormRow) -> FormRow:
    """Tools pass a mail's other headers on as an object, as a list, or among the fields. The topmost counts."""
    found = {key: row.take([key]) for key in map(plain_key, _PASSED_ON_HEADERS[:-1]) if key in row.left}
    for holder in (row.take([key]) for key in _HEADER_HOLDERS):
        listed = (FormRow(each) for each in objects_in(holder))
        pairs = [(each.take_text(("name", "key")), each.take(("value", "line"))) for each in listed]
        for name, value in FormRow(holder).left.values() if isinstance(holder, Mapping) else pairs:
            found.setdefault(plain_key(name), value)
    return FormRow(found)


def _take_dates(row: FormRow, *, is_a_form: bool) -> set[datetime]:
    """What the earliest date of the row may mean. Under any heading, a time to the second is a machine's."""
    found = {key: readings_of(as_text(row.value(key))) for key in row.keys_where(labels.is_date_label)}
    if is_a_form and not any(found.values()):
        answers = {key: as_text(value) for key, (_, value) in row.left.items()}
        found = {key: readings_of(text) for key, text in answers.items() if _TIME_STAMP.fullmatch(text)}
    for key in filter(found.get, found):
        row.take([key])
    return min(filter(None, found.values()), key=min, default=set())


def _take_body(row: FormRow) -> str:
    body, html = row.take(labels.TEXT), row.take_text(labels.HTML)
    if isinstance(body, Mapping):
        parts = FormRow(body)
        body, html = parts.take(labels.TEXT), parts.take_text(labels.HTML) or html
    text = "\n".join(map(as_text, body[:MAX_TEXT_CHARS])) if isinstance(body, list) else as_text(body)
    if text and not _HTML_BODY.match(text):
        return text
    if not (text or html):
        return ""
    from greenroom.mail.mime.html_text import html_to_text

    return html_to_text(text or html).strip()


def _other_answers(row: FormRow, *, only_questions: bool) -> str:
    ignored = (*labels.BOOKKEEPING, *labels.HTML)
    answers = ((label, as_text(value)) for key, (label, value) in row.left.items() if key not in ignored)
    return "\n".join(
        f"{label.rstrip(':')}: {text}"
        for label, text in answers
        if text and label[:1] != "_" and (not only_questions or "?" in label or label.count(" ") > 1)
    )


def _take_ids(row: FormRow, given: FormRow, keys: Iterable[str]) -> list[str]:
    value = one_line(row.take_text(keys) or given.take_text(keys))
    return find_message_ids(value) or find_message_ids(" ".join(f"<{each}>" for each in value.split()[:1]))


def _passed_on_value(headers: FormRow, name: str) -> str:
    given = headers.take([plain_key(name)])
    topmost = as_text(given[0] if isinstance(given, list) else given)
    value = one_line(topmost).encode("ascii", "ignore").decode()[:900]
    return re.sub(f"(?i)^{name}: ?", "", value)  # n8n repeats the name in the value.


def _format_mailbox(box: Mailbox) -> str:
    is_plain = re.fullmatch(r"[A-Za-z0-9 .,'-]*", box.name)
    name = f'"{box.name}"' if is_plain else _encode_words(box.name)
    return f"{name} <{box.address}>" if box.name and box.address else box.address


def _encode_words(text: str) -> str:
    return Header(text, "utf-8").encode(linesep="\r\n")
