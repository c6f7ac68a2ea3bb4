"""Writes a JSON object or a form's row as a mail, so that everything is stored and parsed in one way."""

import base64
import re
from collections.abc import Iterable, Mapping
from email.utils import format_datetime
from itertools import islice

from greenroom.domain.saved_text import clean_text, one_line, plain_key
from greenroom.mail.reading import form_labels as labels
from greenroom.mail.reading.addresses import Mailbox, mailbox_in_text, safe_address, tidy_name
from greenroom.mail.reading.form_dates import parse_form_date
from greenroom.mail.reading.headers import find_message_ids
from greenroom.mail.reading.limits import MAX_HTML_CHARS, MAX_REFERENCES, MAX_SUBJECT_CHARS, Refusal

_ENVELOPES = (
    "json",
    "body",
    "data",
    "payload",
    "fields",
    "formdata",
    "submission",
    "message",
    "mail",
    "email",
)
_HTML_BODY = re.compile(r"\s*+<(?:!doctype|html|body|div|p|table|span|meta)[\s>]", re.IGNORECASE)
# These decide whether a mail may be answered, so they are kept when a workflow tool passes them on.
_PASSED_ON_HEADERS = (
    *("Auto-Submitted", "Precedence", "Return-Path", "List-Id", "List-Unsubscribe"),
    *("Authentication-Results", "X-Greenroom"),
)
_MAX_DEPTH = 4
_MAX_FIELDS = 500
_MAX_LABEL_CHARS = 300


class _Row:
    """Fields by their plain key. Taking one removes it, and what is left are a form's other answers."""

    def __init__(self, fields: Mapping[str, object]) -> None:
        self.left: dict[str, tuple[str, object]] = {}
        for label, value in islice(fields.items(), _MAX_FIELDS):
            label = one_line(str(label)[:_MAX_LABEL_CHARS])
            key = plain_key(label)
            while key in self.left:  # Two questions that differ only in punctuation.
                key += f"#{len(self.left)}"
            self.left[key] = (label, value)

    def take(self, keys: Iterable[str]) -> object:
        for key in keys:
            if key in self.left and self.left[key][1] not in (None, "", [], {}):
                return self.left.pop(key)[1]
        return None

    def take_text(self, keys: Iterable[str]) -> str:
        return _as_text(self.take(keys))


def looks_like_mail(fields: Mapping[str, object]) -> bool:
    """A row needs someone to answer or a subject, and something said."""
    row = _Row(_unwrap(fields))
    has_text = any(key in row.left for key in (*labels.TEXT, *labels.HTML))
    if has_text and any(key in row.left for key in (*labels.ADDRESS, *labels.SUBJECT)):
        return True
    is_form_row = any(
        labels.is_address_label(label) and key != "sender" for key, (label, _) in row.left.items()
    )
    return is_form_row and bool(_take_author(row).address)


def compose(fields: Mapping[str, object]) -> bytes:
    """The same fields always give the same bytes. No value is written into a header as it came."""
    fields = _unwrap(fields)
    row = _Row(fields)
    is_canonical = "body" in row.left
    given_headers = row.take(["headers"])
    passed_on = _Row(given_headers if isinstance(given_headers, Mapping) else {})
    reply_to = _as_mailbox(row.take(labels.REPLY_TO))
    author = _take_author(row)
    if not author.address:
        author, reply_to = Mailbox(reply_to.address, author.name or reply_to.name), Mailbox()
    subject = one_line(row.take_text(labels.SUBJECT))[:MAX_SUBJECT_CHARS]
    date = parse_form_date(row.take_text(labels.DATE))
    headers = {
        "From": _format_mailbox(author) or "unknown:;",
        "Reply-To": _format_mailbox(reply_to),
        "To": _as_mailbox(row.take(labels.RECIPIENTS)).address,
        "Subject": _encode_words(subject),
        "Date": format_datetime(date) if date else "",
        "Message-ID": "".join(_take_ids(row, labels.MESSAGE_ID)[:1]),
        "In-Reply-To": "".join(_take_ids(row, labels.IN_REPLY_TO)[:1]),
        "References": "\r\n ".join(_take_ids(row, labels.REFERENCES)[-MAX_REFERENCES:]),
        **{name: _passed_on_value(passed_on, name) for name in _PASSED_ON_HEADERS},
    }
    text = _take_body(row)
    if not is_canonical:
        text = "\n\n".join(filter(None, [text, _other_answers(row)]))
    if not (text.strip() or subject):
        raise Refusal("It is not a mail: give it the fields from, subject and body.")
    if not (author.address or looks_like_mail(fields) or is_canonical):
        raise Refusal("It has no valid address to answer: give it the fields from, subject and body.")
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items() if value)
    head += "MIME-Version: 1.0\r\nContent-Type: text/plain; charset=utf-8\r\n"
    head += "Content-Transfer-Encoding: base64\r\n"
    return f"{head}\r\n".encode("ascii") + base64.encodebytes(text.encode()).replace(b"\n", b"\r\n")


def _unwrap(fields: Mapping[str, object]) -> Mapping[str, object]:
    """n8n and form services wrap the answers in an envelope."""
    for _ in range(_MAX_DEPTH):
        row = _Row(fields)
        if any(_as_mailbox(row.left[key][1]).address for key in labels.ADDRESS if key in row.left):
            break
        inner = next((value for key in _ENVELOPES if (value := _as_answers(row.take([key])))), None)
        if inner is None or any(key in row.left for key in labels.SUBJECT):
            break
        fields = inner
    return fields


def _as_answers(value: object) -> Mapping[str, object]:
    if isinstance(value, list):
        pairs = [each for each in value if isinstance(each, Mapping) and "value" in each]
        return {_as_text(each.get("label") or each.get("name")): each["value"] for each in pairs}
    return value if isinstance(value, Mapping) else {}


def _take_author(row: _Row) -> Mailbox:
    questions = [key for key, (label, _) in row.left.items() if labels.is_address_label(label)]
    box = Mailbox()
    for key in [*labels.ADDRESS, *questions]:
        candidate = _as_mailbox(row.left[key][1]) if key in row.left else Mailbox()
        if candidate.address or (candidate.name and key in ("from", "sender")):
            row.take([key])
            box = Mailbox(candidate.address, candidate.name or box.name)
        if box.address:
            break
    name_keys = [key for key, (label, _) in row.left.items() if labels.is_name_label(label)]
    name = row.take_text([*labels.NAME, *name_keys])
    name = name or f"{row.take_text(labels.FIRST_NAME)} {row.take_text(labels.LAST_NAME)}"
    return Mailbox(box.address, tidy_name(name) or box.name)


def _as_mailbox(value: object, depth: int = 0) -> Mailbox:
    if isinstance(value, str):
        text = one_line(value[:1000])
        return Mailbox(address) if (address := safe_address(text)) else mailbox_in_text(text)
    if depth < _MAX_DEPTH and isinstance(value, list) and value:
        return _as_mailbox(value[0], depth + 1)
    if depth < _MAX_DEPTH and isinstance(value, Mapping):
        row = _Row(value)
        box = _as_mailbox(row.take(("address", "email", "emailaddress", "value", "text")), depth + 1)
        return Mailbox(box.address, tidy_name(row.take_text(("name", "displayname"))) or box.name)
    return Mailbox()


def _take_body(row: _Row) -> str:
    body, html = row.take(labels.TEXT), row.take_text(labels.HTML)
    if isinstance(body, Mapping):
        parts = _Row(body)
        body, html = parts.take(labels.TEXT), parts.take_text(labels.HTML) or html
    text = "\n".join(map(_as_text, body)) if isinstance(body, list) else _as_text(body)
    if text and not _HTML_BODY.match(text):
        return text
    if not (text or html):
        return ""
    from greenroom.mail.reading.html_text import html_to_text

    return html_to_text(text or html).strip()


def _other_answers(row: _Row) -> str:
    ignored = (*labels.BOOKKEEPING, *labels.HTML, *labels.DATE)
    answers = ((label, _as_text(value)) for key, (label, value) in row.left.items() if key not in ignored)
    return "\n".join(f"{label.rstrip(':')}: {text}" for label, text in answers if text and label[:1] != "_")


def _as_text(value: object, depth: int = 0) -> str:
    if value is None or depth > _MAX_DEPTH:
        return ""
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return ", ".join(filter(None, (_as_text(each, depth + 1) for each in value)))
    return clean_text(str(value)[:MAX_HTML_CHARS]).strip()


def _take_ids(row: _Row, keys: Iterable[str]) -> list[str]:
    value = one_line(row.take_text(keys))
    return find_message_ids(value) or find_message_ids(" ".join(f"<{each}>" for each in value.split()[:1]))


def _passed_on_value(headers: _Row, name: str) -> str:
    value = one_line(headers.take_text([plain_key(name)])).encode("ascii", "ignore").decode()[:900]
    return re.sub(f"(?i)^{name}: ?", "", value)  # n8n repeats the name in the value.


def _format_mailbox(box: Mailbox) -> str:
    if not box.address:
        return ""
    is_plain = re.fullmatch(r"[A-Za-z0-9 .,'-]+", box.name)
    name = f'"{box.name}"' if is_plain else _encode_words(box.name, always=True)
    return f"{name} <{box.address}>".lstrip()


def _encode_words(text: str, *, always: bool = False) -> str:
    if text.isascii() and "=?" not in text and not always:
        return text
    pieces = (text[start : start + 11].encode() for start in range(0, len(text), 11))
    return "\r\n ".join(f"=?utf-8?b?{base64.b64encode(piece).decode()}?=" for piece in pieces)
