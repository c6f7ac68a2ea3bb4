"""The commands that look after the stored data."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def export() -> None:
    """Print every case as CSV, for a spreadsheet."""
    from greenroom.cli import exporting

    exporting.export()


@app.command()
def backup(
    path: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="By default, a new file in .greenroom/backups.")
    ] = None,
) -> None:
    """Copy the database to one file, which starts paused."""
    from greenroom.cli import backing_up

    backing_up.back_up(path)


@app.command()
def restore(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="A file that `backup` wrote.")],
    replace: Annotated[bool, typer.Option("--replace", help="Discard the cases that are there now.")] = False,
) -> None:
    """Put a backup into the database."""
    from greenroom.cli import backing_up

    backing_up.restore(path, replace=replace)


@app.command()
def forget(
    address: Annotated[str, typer.Argument(metavar="ADDRESS", help="The person's mail address.")],
    mentions: Annotated[
        bool,
        typer.Option("--mentions", help="Also strike them from other senders' mail that gives the address."),
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="At a terminal, do not ask first.")] = False,
) -> None:
    """Erase a person's mail, and say what remains."""
    from greenroom.cli import forgetting

    raise typer.Exit(0 if forgetting.forget(address, with_mentions=mentions, ask=not yes) else 1)
