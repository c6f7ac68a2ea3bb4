"""The host's two files, read afresh each time so that a change counts at once."""

import os
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from greenroom.domain.errors import UserError
from greenroom.show.files import read_guests_file, read_preferences_file
from greenroom_agents.contracts import RecentGuest

PREFERENCES, GUESTS = "preferences.md", "recent_guests.json"


@dataclass(frozen=True)
class ShowFolder:
    home: Path
    is_the_only_copy: bool

    @property
    def keeps_edits(self) -> bool:
        return (
            self.is_the_only_copy
            and os.access(self.home, os.W_OK)
            and os.access(self.home / PREFERENCES, os.W_OK)
        )

    def read_preferences(self) -> str:
        return read_preferences_file(self.home / PREFERENCES)

    def read_guests(self) -> tuple[RecentGuest, ...]:
        return read_guests_file(self.home / GUESTS)

    def write_preferences(self, text: str) -> None:
        target = (self.home / PREFERENCES).resolve()
        try:
            with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=target.parent, delete=False) as draft:
                draft.write(text.rstrip() + "\n")
                draft.flush()
                os.fsync(draft.fileno())
            shutil.copymode(target, draft.name)
            Path(draft.name).replace(target)
        except OSError as error:
            raise UserError(
                f"{PREFERENCES} could not be written ({error.strerror}); set GREENROOM_PREFERENCES_IN=database."
            ) from error
