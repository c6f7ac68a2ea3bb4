"""Reads header values, however they were encoded."""

import re
from datetime import UTC, datetime
from email import policy
from email.message import Message
from email.utils import getaddresses, parsedate_to_datetime

from greenroom.base.saved_text import one_line
from greenroom.base.written_dates import parse_written_date
from greenroom.mail.limits import MAX_REFERENCES
from greenroom.mail.mime.addresses import Mailbox, mailbox_in_text, safe_address, tidy_name
from greenroom.mail.mime.charsets import codec_for, decode

_WORDS_CHARSET = re.compile(r"(?<==\?)[^?\s]{1,40}(?=\?[bBqQ]\?)")
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,900}+>")


class Headers:
    def __init__(self, message: Message) -> None:
        self._charset = message.get_content_charset()
        self._values: dict[str, list[str]] = {}
        for name, value in message.raw_items():
            self._values.setdefault(name.lower(), []).append(str(value))

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def all(self, name: str) -> list[str]:
        """Each value on one line, topmost first, with encoded words left as they are."""
        return [
            one_line(decode(value.encode("utf-8", "surrogateescape"), self._header_charset(value)))
            for value in self._values.get(name, ())
        ]

    def first(self, name: str) -> str:
        return next(iter(self.all(name)), "")

    def text(self, name: str) -> str:
        return decode_words(self.first(name))

    def keyword(self, name: str) -> str:
        """The first word in lower case: `Auto-Replied (vacation)` gives `auto-replied`."""
        return re.split(r"[\s;(]", self.first(name).lower(), maxsplit=1)[0]

    def mailboxes(self, *names: str) -> list[Mailbox]:
        return [box for name in names for value in self.all(name)[:10] for box in _parse_mailboxes(value)]

    def mailbox(self, name: str) -> Mailbox:
        return next(iter(self.mailboxes(name)), Mailbox())

    def message_id(self) -> str | None:
        """Of a reply of ours, the id that we gave it, which a relay may have replaced."""
        return next(iter(find_message_ids(self.first("x-greenroom-id") or self.first("message-id"))), None)

    def references(self) -> tuple[str, ...]:
        parents = find_message_ids(self.first("in-reply-to"))[:1]
        ids = [
            *(each for each in find_message_ids(self.first("references")) if each not in parents),
            *parents,
        ]
        # The first names the thread and the last the parent, so a long chain loses its middle.
        return tuple(ids if len(ids) <= MAX_REFERENCES else [ids[0], *ids[1 - MAX_REFERENCES :]])

    def date(self) -> datetime | None:
        written = self.first("date")
        return parse_date(written) or parse_written_date(written)

    def received_at(self) -> datetime | None:
        """Each server adds its line above the others, so the topmost is the recipient's own."""
        stamps = (
            value.rpartition(";")[2] for value in (*self.all("received")[:3], self.first("delivery-date"))
        )
        return next(filter(None, map(parse_date, stamps)), None)

    def _header_charset(self, value: str) -> str | None:
        """Raw bytes in a header are usually in the charset of the body."""
        return None if value.isascii() else self._charset


def parse_date(value: str) -> datetime | None:
    """An RFC 5322 date. One without a zone is taken as UTC."""
    try:
        date = parsedate_to_datetime(value)
    except (ValueError, OverflowError, IndexError):
        return None
    if not 1970 < date.year < 3000:
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)


def find_message_ids(value: str) -> list[str]:
    ids = _MESSAGE_ID.findall(value) or _MESSAGE_ID.findall(f"<{value}>" if "@" in value else "")
    return list(dict.fromkeys(ids))


def decode_words(value: str) -> str:
    named = _WORDS_CHARSET.sub(lambda charset: codec_for(charset[0], unknown="cp1252"), value)
    return one_line(str(policy.default.header_factory("subject", named)) if "=?" in value else value)


def _parse_mailboxes(value: str) -> list[Mailbox]:
    # The standard parser recurses on comments and groups, and splits `Doe, Jane <j@d>` in two.
    is_simple = value.count("(") + value.count(":") < 50
    pairs = getaddresses([value]) if is_simple else []
    is_a_list = "," in value and (value.count("<") != 1 or all("@" in address for _, address in pairs))
    if len(pairs) == 1 or is_a_list:
        boxes = [Mailbox(safe_address(address), tidy_name(decode_words(name))) for name, address in pairs]
        if usable := [box for box in boxes if box.address]:
            return usable
    name, bracket, rest = value.rpartition("<")
    box = (
        Mailbox(safe_address(rest.partition(">")[0]), tidy_name(decode_words(name)))
        if bracket
        else mailbox_in_text(decode_words(value))
    )
    return [box] if box.address else []
