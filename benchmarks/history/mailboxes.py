"""A labelled show's year of mail, as the mbox that its host would export."""

import datetime as dt
import json
from collections.abc import Iterable, Iterator
from email.message import EmailMessage
from email.utils import format_datetime
from pathlib import Path
from textwrap import indent
from typing import Any

HOST = "host@show.example"
Row = dict[str, Any]


def rows_of(show: Path) -> list[Row]:
    return [json.loads(line) for line in (show / "history.jsonl").read_text(encoding="utf-8").splitlines()]


def thread_of(row: Row) -> Iterator[EmailMessage]:
    """The mail, and the host's reply of the next day, which quotes it."""
    at = dt.datetime.fromisoformat(f"{row['date']}T12:00+00:00")
    yield (pitch := letter(row["id"], row["from"], HOST, row["subject"], at, row["body"]))
    if row["reply"]:
        quoted = f"On {at:%a, %d %b %Y at %H:%M}, {row['from']} wrote:\n{indent(row['body'], '> ', lambda _: True)}"
        subject, body = f"Re: {row['subject']}", f"{row['reply']}\n\n{quoted}"
        reply = letter(f"re-{row['id']}", HOST, row["from"], subject, at + dt.timedelta(days=1), body)
        reply["In-Reply-To"] = reply["References"] = pitch["Message-ID"]
        yield reply


def letter(name: str, sender: str, to: str, subject: str, at: dt.datetime, body: str) -> EmailMessage:
    mail = EmailMessage()
    headers = {"From": sender, "To": to, "Subject": subject, "Date": format_datetime(at)}
    for header, value in (headers | {"Message-ID": f"<{name}@mail.example>"}).items():
        mail[header] = value
    mail.set_content(body)
    return mail


def write_mbox(path: Path, mails: Iterable[EmailMessage]) -> Path:
    with path.open("wb") as file:
        for mail in mails:
            separator = f"From - {mail['Date'].datetime:%a %b %d %H:%M:%S %Y}\n".encode()
            file.write(separator + mail.as_bytes().replace(b"\nFrom ", b"\n>From ") + b"\n")
    return path
