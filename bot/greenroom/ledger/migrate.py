"""Bringing a database up to date at start, under a lock."""

from pathlib import Path

from sqlalchemy import Connection, Engine, inspect, text

from greenroom.base.errors import UserError
from greenroom.ledger.engine import begin

MIGRATIONS = Path(__file__).with_name("migrations")


def known_revisions() -> list[str]:
    """A migration's file name starts with its number, so the usual start needs no Alembic."""
    return sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def migrate(engine: Engine) -> None:
    with engine.begin() as connection:
        if _is_current(connection):
            return
    from alembic import command
    from alembic.config import Config

    with engine.begin() as connection:
        begin(connection, writes=True, alone=True)
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, "head")


def _is_current(connection: Connection) -> bool:
    if not inspect(connection).has_table("alembic_version"):
        return False
    revision, known = connection.scalar(text("SELECT version_num FROM alembic_version")), known_revisions()
    if revision is not None and revision not in known:
        raise UserError("The database was written by a newer Greenroom; upgrade Greenroom to open it.")
    return bool(revision == known[-1])
