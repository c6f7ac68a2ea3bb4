"""The commands that set up a show."""

from typing import Annotated

import typer

from greenroom.cli.commands.arguments import AsJson

app = typer.Typer()
guests = typer.Typer(help="Import or list past guests.", no_args_is_help=True, rich_markup_mode=None)
app.add_typer(guests, name="guests")


@app.command()
def demo() -> None:
    """Try the whole flow on a sample inbox. Nothing is sent."""
    from greenroom.cli import demo

    demo.run_demo()


@app.command()
def init(
    feed: Annotated[str | None, typer.Option(help="The show's RSS feed, as a URL or file.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Ask nothing, and take the defaults.")] = False,
) -> None:
    """Set up a show: .env, starter files and the Slack app."""
    from greenroom.cli import setup

    setup.init(feed, ask=not yes)


@app.command()
def doctor(as_json: AsJson = False) -> None:
    """Try every configured service, and say how to mend each."""
    from greenroom.cli import doctor

    raise typer.Exit(0 if doctor.examine(as_json) else 1)


@app.command()
def prefs() -> None:
    """Print what was understood as wanted and unwanted."""
    from greenroom.cli import show_files, terminal

    show_files.print_understood(terminal.open_parts().show_without_storing().preferences)


@app.command()
def manifest(
    url: Annotated[
        str | None, typer.Option(help="The service's public address, to use HTTP and no socket.")
    ] = None,
) -> None:
    """Print the Slack app's manifest."""
    from greenroom.cli import setup

    setup.print_manifest(url)


@guests.command("import")
def import_guests(
    feed: Annotated[str, typer.Argument(help="The show's RSS feed, as a URL or file.")],
) -> None:
    """Import past episodes. `run` refreshes them daily."""
    from greenroom.cli import show_files

    show_files.import_guests(feed)


@guests.command("list")
def list_guests(as_json: AsJson = False) -> None:
    """List every known guest and episode, newest first."""
    from greenroom.cli import show_files

    show_files.list_guests(as_json)
