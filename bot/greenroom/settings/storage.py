"""Where things are kept, and whether that place lasts."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import SecretStr

from greenroom.base.errors import UserError
from greenroom.settings.fields import AnyCase, Group, named


class StorageSettings(Group):
    home: Path = Path()
    database_url: SecretStr | None = named("DATABASE_URL")
    preferences_in: Annotated[Literal["file", "database"] | None, AnyCase] = None
    disk: Annotated[Literal["kept", "wiped"] | None, AnyCase] = None

    # The platforms set these themselves.
    heroku_dyno: str | None = named("DYNO")
    cloud_run_service: str | None = named("K_SERVICE")
    railway_replica: str | None = named("RAILWAY_REPLICA_ID")
    railway_volume: str | None = named("RAILWAY_VOLUME_MOUNT_PATH")

    @property
    def data_folder(self) -> Path:
        return self.home / ".greenroom"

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
