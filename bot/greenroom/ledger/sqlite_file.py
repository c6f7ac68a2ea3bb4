"""SQLite's file and its log: leaving them as one, and telling when they are damaged or do not belong together."""

import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from sqlalchemy import Engine
from sqlalchemy.exc import DBAPIError

from greenroom.base.errors import UserError


class Damaged(UserError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"The database {path} is damaged; put a backup back with `greenroom restore FILE --replace`."
        )
        self.path = path


def is_damage(error: BaseException) -> bool:
    code = getattr(getattr(error, "orig", error), "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def check_sound(engine: Engine, *, quickly: bool = False) -> None:
    """Reads the whole file. The quick way does not compare each index with its table."""
    if engine.dialect.name == "sqlite":
        path = Path(str(engine.url.database))
        if not _is_sound(path, "mode=ro", "quick_check" if quickly else "integrity_check"):
            engine.dispose()
            raise Damaged(path)


def is_sound_file(path: Path) -> bool:
    """For one that nothing has open."""
    return _is_sound(path, "mode=ro" if Path(f"{path.resolve()}-wal").exists() else "immutable=1")


def leave_whole(engine: Engine) -> None:
    """For a process that ends. The last connection to close takes the log away. One that stays loses nothing."""
    if Path(f"{Path(str(engine.url.database)).resolve()}-wal").exists():
        with suppress(DBAPIError), engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint")
    engine.dispose()


def drop_foreign_log(path: Path) -> None:
    """A kill leaves a log, and SQLite would write it into whichever file has been copied there since."""
    real = path.resolve()
    log = Path(f"{real}-wal")
    with suppress(FileNotFoundError, sqlite3.OperationalError):
        found = log.stat()
        # Times only spare the reading: a file that has not changed since the log did cannot have been replaced.
        if not found.st_size or real.stat().st_ctime_ns < found.st_mtime_ns:
            return
        is_foreign = not _is_sound(real, "mode=ro") and _is_sound(real, "immutable=1")
        if is_foreign and log.stat().st_mtime_ns == found.st_mtime_ns:
            log.unlink()
            Path(f"{real}-shm").unlink()


def move_away(path: Path, target: Path) -> None:
    real = path.resolve()
    for suffix in ("", "-wal", "-shm"):
        with suppress(FileNotFoundError):
            shutil.move(f"{real}{suffix}", f"{target}{suffix}")


def _is_sound(path: Path, how: str, check: str = "integrity_check") -> bool:
    """Neither way of opening writes to the file. "immutable" reads it without its log."""
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?{how}", uri=True)) as connection:
            return bool(connection.execute(f"PRAGMA {check}(1)").fetchone()[0] == "ok")
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            return False
        raise
