"""Apple Mail's file for one mail: a line with a count of bytes, the mail, and a property list."""

import re
from datetime import UTC, datetime

from greenroom.domain.mail import FiledAs, Unsettled
from greenroom.mail.mime import structure
from greenroom.mail.reading.filing import Filing

_COUNT = re.compile(rb"\d{1,10} *\r?\n")
_FLAGS = {1 << 1: FiledAs.DELETED, 1 << 6: FiledAs.DRAFT, 1 << 24: FiledAs.SPAM}
_ANSWERED = 1 << 2


def is_emlx(head: bytes) -> bool:
    count = _COUNT.match(head)
    return count is not None and structure.looks_like_mail(head[count.end() :])


def open_emlx(data: bytes) -> tuple[bytes, Filing]:
    """The count is not relied on, since it is wrong once a copy has changed the line ends."""
    rest = data.partition(b"\n")[2]
    end = rest.rfind(b"<?xml") if rest.rstrip().endswith(b"</plist>") else -1
    if end < 0:
        return rest, Filing()
    received, flags = _number(rest[end:], b"date-received"), _number(rest[end:], b"flags")
    return rest[:end], Filing(
        datetime.fromtimestamp(received, UTC) if 0 < received < 2**33 else None,
        next((meaning for bit, meaning in _FLAGS.items() if flags & bit), None),
        frozenset([Unsettled.ANSWERED] if flags & _ANSWERED else []),
    )


def _number(properties: bytes, key: bytes) -> int:
    found = re.search(rb"<key>%b</key>\s*<(?:integer|real)>(\d{1,20})" % key, properties)
    return int(found[1]) if found else 0
