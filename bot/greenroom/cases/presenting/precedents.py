"""The past pitches that a reason speaks of, so that the host can check it."""

import datetime as dt
from dataclasses import dataclass
from textwrap import shorten

from greenroom.domain.cases.case import Assessment
from greenroom.domain.cases.lifecycle import State
from greenroom.domain.records.past_mail import read_key
from greenroom.ledger.books import Books
from greenroom.ledger.records.past_threads import PastThreads
from greenroom_agents.contracts import PastPitch

_SUBJECT_CHARACTERS = 80


@dataclass(frozen=True)
class Precedent:
    source: str
    """Whether it is an imported "thread" or a "case"."""
    id: int
    date: dt.date
    sender: str
    guest_name: str | None
    subject: str
    outcome: str

    @classmethod
    def of(cls, pitch: PastPitch) -> "Precedent":
        return cls(
            *read_key(pitch.id), pitch.date, pitch.sender, pitch.guest_name, pitch.subject, pitch.outcome
        )

    def __str__(self) -> str:
        subject = shorten(self.subject, _SUBJECT_CHARACTERS, placeholder="…")
        when = f"{self.date.day} {self.date:%b %Y}"
        return (
            f"{self.guest_name or self.sender}: “{subject}” ({self.outcome}, {when}, {self.source} {self.id})"
        )


def look_up(books: Books, assessment: Assessment | None) -> list[Precedent]:
    """A case stores only their ids, so one that is forgotten or cleared is gone here too."""
    found = []
    for cited in assessment.cited if assessment else ():
        source, number = read_key(cited.id)
        past = books.cases.get(number) if source == "case" else books.of(PastThreads).find(number)
        if past and getattr(past, "state", None) is not State.ERASED:
            found.append(
                Precedent(
                    source, number, cited.date, past.sender, past.guest_name, past.subject, cited.outcome
                )
            )
    return found
