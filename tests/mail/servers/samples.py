"""Values that the mail tests share."""

from dataclasses import replace
from datetime import UTC, datetime

from greenroom.domain.mail import Incoming, Reply

LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)
_REPLY = Reply(
    message_id="<reply-1@show.example>",
    author="Ada Host <host@show.example>",
    recipient="guest@agency.example",
    subject="Re: A guest for you",
    body="Thank you.\n\nAda",
    date=datetime(2026, 3, 2, 9, 30, tzinfo=UTC),
    references=("<first@agency.example>", "<nudge@agency.example>"),
    automatic=False,
)


def reply(**changes) -> Reply:
    return replace(_REPLY, **changes)


def pitch(name: object, body: str = "Hello") -> bytes:
    headers = (
        f"From: Pat <pat@agency.example>\r\nSubject: Pitch {name}\r\nMessage-ID: <{name}@agency.example>"
    )
    return f"{headers}\r\n\r\n{body}\r\n".encode()


def unparsed(raw: bytes, source: str) -> Incoming:
    return Incoming(source, raw)
