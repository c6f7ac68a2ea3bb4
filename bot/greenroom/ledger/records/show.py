"""What the ledger knows of the show: the history of its preferences, and its feed's episodes."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select

from greenroom.ledger.schema import episodes, preference_versions
from greenroom.ledger.section import Section
from greenroom_agents.contracts import RecentGuest


@dataclass(frozen=True)
class PreferenceVersion:
    id: int
    text: str
    at: datetime
    edited_by: str | None
    """None when it was read from the file."""
    overrides_file: str | None
    """For an edit that lives only here, the hash of the file that it stands in for."""


class PreferenceVersions(Section):
    def add(self, text: str, edited_by: str | None = None, overrides_file: str | None = None) -> int:
        values = {"text": text, "at": self._now, "edited_by": edited_by, "overrides_file": overrides_file}
        return self._add(preference_versions, **values)

    def latest(self, limit: int) -> list[PreferenceVersion]:
        query = select(preference_versions).order_by(preference_versions.c.id.desc()).limit(limit)
        return self._all(PreferenceVersion, query)

    def get(self, version_id: int) -> PreferenceVersion | None:
        query = select(preference_versions).where(preference_versions.c.id == version_id)
        return self._first(PreferenceVersion, query)


class Episodes(Section):
    def all(self) -> list[RecentGuest]:
        return list(self._db.scalars(select(episodes.c.episode).order_by(episodes.c.id)))

    def replace_all(self, imported: Sequence[RecentGuest]) -> None:
        self._db.execute(episodes.delete())
        if imported:
            self._db.execute(episodes.insert(), [{"episode": episode} for episode in imported])
