"""The commands that take mail in and work on it."""

from typing import Annotated

import typer

from greenroom.cli.commands.arguments import AsJson, Paths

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
    from greenroom.cli import running, terminal

    running.ingest(terminal.open_parts(), paths)


@app.command()
def triage(paths: Paths, as_json: AsJson = False) -> None:
    """Judge mail, without storing or sending anything."""
    from greenroom.cli import judging

    judging.triage(paths, as_json)
