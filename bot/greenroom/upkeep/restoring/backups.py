"""Backups. The file is a paused SQLite ledger, which knows that it is a copy however it is put back."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from greenroom.autonomy.modes import set_paused
from greenroom.base.disk import cannot_write
from greenroom.base.errors import UserError
from greenroom.domain.cases.approval import Actor
from greenroom.ledger.books import Ledger
from greenroom.ledger.sqlite_file import check_sound, is_sound_file
from greenroom.ledger.upkeep.copying import copy_file, copy_ledger, is_a_ledger
from greenroom.monitoring.crashes import running_processes
from greenroom.settings.storage import StorageSettings
from greenroom.upkeep.erasure.forgotten_list import ForgottenList
from greenroom.upkeep.restoring.earlier_copy import IN_A_BACKUP, PLACE, go_back, place_of
from greenroom.upkeep.restoring.replaced import ReplacedLedgers


def choose_file(storage: StorageSettings, path: Path | None, now: datetime) -> Path:
    if path is None:
        storage.check_database_lasts()
        storage.check_disk_lasts("a backup", "run `backup` on your own machine with this DATABASE_URL")
        path = storage.backup_folder
        try:
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise UserError(cannot_write(path, error)) from error
    return path / f"greenroom-{now:%Y%m%d-%H%M%S}.db" if path.is_dir() else path


def back_up(ledger: Ledger, actor: Actor, path: Path) -> int:
    """Returns the number of cases in it."""
    if path.exists():
        raise UserError(f"{path} exists already; give a new name.")
    check_sound(ledger.engine)
    with _scratch_file(path.parent) as scratch:
        with closing(Ledger(f"sqlite:///{scratch}", ledger.clock, ledger.features)) as copy:
            copy_ledger(ledger, copy)
            with copy.write() as books:
                set_paused(books, True, actor)
                books.controls.set(PLACE, IN_A_BACKUP)
                cases = sum(books.cases.count_by_state().values())
        scratch.rename(path)
    return cases


def check_backup(path: Path) -> None:
    if not (path.is_file() and is_a_ledger(path)):
        raise UserError(f"{path} is not a Greenroom backup; give a file that `greenroom backup` wrote.")
    if not is_sound_file(path):
        raise UserError(f"{path} is damaged; give another backup.")


def restore(
    ledger: Ledger,
    forgotten: ForgottenList,
    actor: Actor,
    path: Path,
    *,
    replace: bool,
    lease_seconds: float,
) -> int:
    """Returns the number of cases restored. The file is left as it is."""
    check_backup(path)
    with ledger.read() as books:
        if running_processes(books, lease_seconds):
            raise UserError(
                f"Greenroom is running on this database; stop it first. "
                f"If it was killed, wait {lease_seconds:g} seconds."
            )
        if not replace and (present := sum(books.cases.count_by_state().values())):
            raise UserError(
                f"This database holds cases ({present}), which the backup would replace; to go on, add --replace."
            )
        replaced, place, erased = books.lineage.stamp(), place_of(ledger, books), books.lineage.forgotten()
        restraints = [books.lineage.restraints(), *(ledger.marks.restraints() if ledger.marks else ())]
    with _scratch_file(None) as scratch:
        copy_file(path, scratch)
        # It is migrated and made safe on the side, so that a failure leaves the database as it was.
        with closing(Ledger(f"sqlite:///{scratch}", ledger.clock, ledger.features)) as copy:
            with copy.write() as books:
                is_behind = books.lineage.has_lost(replaced)
                set_paused(books, True, actor)
                books.controls.set(PLACE, place)
                go_back(
                    books, replaced.event, is_all=replaced.ledger == books.lineage.name, restraints=restraints
                )
            forgotten.erase_again(copy, erased)
            if is_behind:
                ReplacedLedgers(forgotten.copies.data_folder).keep(ledger)
            copy_ledger(copy, ledger)
    with ledger.write() as books:
        books.controls.set("paused", True)  # Again, since only this ledger notes it outside itself.
        books.audit.record(None, "restored", actor.name)
        return sum(books.cases.count_by_state().values())


@contextmanager
def _scratch_file(parent: Path | None) -> Iterator[Path]:
    try:
        with tempfile.TemporaryDirectory(prefix=".greenroom-", dir=parent) as folder:
            yield Path(folder) / "ledger.db"
    except OSError as error:
        raise UserError(cannot_write(f"in {parent or 'the temporary folder'}", error)) from error
