"""The commands that take mail in and work on it."""

from typing import Annotated

import typer

from greenroom.cli.commands.arguments import AsJson, Paths
from greenroom.cli.terminal import (
    open_context,
    open_parts,
    print_json,
    progress_bar,
)

app = typer.Typer()


@app.command()
def run(
    until_idle: Annotated[
        bool, typer.Option("--until-idle", help="Do all that is due now, and exit.")
    ] = False,
) -> None:
    """Run the service."""
    from greenroom.cli import running

    running.run(until_idle)


@app.command()
def ingest(paths: Paths) -> None:
    """Store mail for `run`. The same mail is stored once."""
    from greenroom.cli import running

    running.ingest(open_parts(), paths)


@app.command()
def triage(paths: Paths, as_json: AsJson = False) -> None:
    """Judge mail, without storing or sending anything."""
    from greenroom.actions import judging
    from greenroom.cli.running import read_mail
    from greenroom.cli.views.triage import preview_record, print_rows, row_of

    parts, rows = open_parts(), []
    with progress_bar() as bar:
        for judged in bar.track(
            judging.triage(open_context(parts), read_mail(parts, paths)), description="Judging"
        ):
            if as_json:
                print_json(preview_record(judged))
            else:
                rows.append(row_of(judged))
    if not as_json:
        print_rows(rows)
