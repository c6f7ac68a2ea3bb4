"""What `--json` prints: the base, and the flat rows. Scripts depend on these fields."""

import datetime as dt
from typing import Self

from pydantic import BaseModel


class Record(BaseModel, from_attributes=True, defer_build=True):
    @classmethod
    def of(cls, *sources: object, **given: object) -> Self:
        """A field that is not given is read from the first source that has it."""
        names = [name for name in cls.model_fields if name not in given]
        found = {
            name: getattr(each, name) for each in reversed(sources) for name in names if hasattr(each, name)
        }
        return cls.model_validate(found | given)


class CaseRecord(Record):
    id: int
    state: str
    sender: str
    subject: str
    kind: str | None
    route: str | None
    guest_name: str | None
    note: str
    created_at: dt.datetime
    due_at: dt.datetime | None
    proposed_times: list[dt.datetime]
    stage: str
    correspondent: str


class GuestRecord(Record):
    name: str | None
    date: dt.date | None
    topics: list[str]
    summary: str
    title: str


class PastPitchRecord(Record):
    source: str
    id: int
    date: dt.date
    sender: str
    guest_name: str | None
    subject: str
    outcome: str


class CheckRecord(Record):
    name: str
    ok: bool
    finding: str
    attempts: int


class SuggestionRecord(Record):
    id: int
    wanted: bool
    line: str
    case_ids: list[int]
    fate: str
