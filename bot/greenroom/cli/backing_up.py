"""`backup` and `restore`."""

from contextlib import closing
from pathlib import Path

from greenroom.base.disk import cannot_write
from greenroom.base.errors import UserError
from greenroom.base.wording import counted
from greenroom.cli.terminal import open_parts, person, say
from greenroom.ledger.sqlite_file import Damaged, check_sound, move_away
from greenroom.upkeep import backups
from greenroom.wiring.parts import Parts

_STARTS_PAUSED = "paused and out of auto mode, and replies that were waiting need a fresh verdict"


def backup_folder(parts: Parts) -> Path:
    return parts.settings.data_folder / "backups"


def back_up(path: Path | None) -> None:
    parts = open_parts()
    ledger = parts.ledger
    if path is None:
        parts.settings.check_disk_lasts("a backup", "run `backup` on your own machine with this DATABASE_URL")
        path = backup_folder(parts)
        try:
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise UserError(cannot_write(path, error)) from error
    if path.is_dir():
        path /= f"greenroom-{parts.clock().astimezone(parts.policy.hours.zone):%Y%m%d-%H%M%S}.db"
    cases = backups.back_up(ledger, person(), path)
    say(f"Saved {counted(cases, 'case')} in {path}")
    say(f"Once put back with `greenroom restore`, it is {_STARTS_PAUSED}.", "dim")
    say("It holds people's mail, so keep it private. Copy .env and the two show files yourself.", "dim")


def restore(path: Path, *, replace: bool) -> None:
    parts = open_parts()
    try:
        check_sound(parts.ledger.engine)
    except Damaged as damaged:
        if not replace:
            raise
        backups.check_backup(path)
        kept = damaged.path.with_name(f"damaged-{parts.clock():%Y%m%d-%H%M%S}.db")
        move_away(damaged.path, kept)
        say(f"The damaged database is now {kept}. It holds people's mail; delete it when all is well.")
        parts = open_parts()
    lease_seconds = parts.settings.lease_seconds
    with closing(parts.ledger) as ledger:
        cases = backups.restore(
            ledger, parts.forgotten, person(), path, replace=replace, lease_seconds=lease_seconds
        )
    say(f"Restored {counted(cases, 'case')}. Greenroom is {_STARTS_PAUSED}.")
    say("`greenroom run` first catches up with your sent mail, calendar and Slack. Then `greenroom resume`.")
