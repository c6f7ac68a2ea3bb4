"""Where things are kept, and whether that place lasts."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import SecretStr

from greenroom.base.errors import UserError
from greenroom.settings.group import AnyCase, SettingsGroup, setting


class StorageSettings(SettingsGroup):
    home: Path = setting(".", "The folder with preferences.md, recent_guests.json, .env and .greenroom/.")
    database_url: SecretStr | None = setting(
        None, "postgresql://… or sqlite:///…. Without it, SQLite in .greenroom/.", "DATABASE_URL"
    )
    preferences_in: Annotated[Literal["file", "database"] | None, AnyCase] = setting(
        None, "Where an edit in Slack lives: file, as with SQLite, or database, as with PostgreSQL."
    )
    disk: Annotated[Literal["kept", "wiped"] | None, AnyCase] = setting(
        None, "kept or wiped, if the platform does not tell. On a wiped disk nothing is stored in files."
    )
    lease_seconds: float = setting(120, "How long a dead process's work waits.", ge=1, le=86400)

    heroku_dyno: str | None = setting(None, "Set by Heroku, whose disk is wiped.", "DYNO")
    cloud_run_service: str | None = setting(None, "Set by Cloud Run, whose disk is wiped.", "K_SERVICE")
    railway_replica: str | None = setting(None, "Set by Railway, whose disk is wiped.", "RAILWAY_REPLICA_ID")
    railway_volume: str | None = setting(None, "Set by Railway for a volume.", "RAILWAY_VOLUME_MOUNT_PATH")

    @property
    def data_folder(self) -> Path:
        return self.home / ".greenroom"

    @property
    def backup_folder(self) -> Path:
        return self.data_folder / "backups"

    @property
    def wiped_disk(self) -> str | None:
        """The disk's name in a message, if a restart wipes it. Dokku sets DYNO too, and can mount one that lasts."""
        if self.disk:
            return "This disk (GREENROOM_DISK=wiped)" if self.disk == "wiped" else None
        signs = {
            "Heroku's disk": self.heroku_dyno,
            "Cloud Run's disk": self.cloud_run_service,
            "Railway's disk": self.railway_replica and not self.railway_volume,
        }
        return next((name for name, sign in signs.items() if sign), None)

    @property
    def database_would_be_lost(self) -> bool:
        is_sqlite = not self.database_url or self.database_url.get_secret_value().startswith("sqlite")
        return is_sqlite and self.wiped_disk is not None

    def check_database_lasts(self) -> None:
        if self.database_would_be_lost:
            self.check_disk_lasts(
                "an SQLite database, with every waiting case,",
                "set DATABASE_URL to PostgreSQL (on Heroku: heroku addons:create heroku-postgresql)",
            )

    def check_disk_lasts(self, what: str, fix: str) -> None:
        if self.wiped_disk:
            raise UserError(
                f"{self.wiped_disk} is wiped at every restart, and {what} would be lost; {fix}, "
                "or set GREENROOM_DISK=kept if the show's folder is on a volume that lasts."
            )
