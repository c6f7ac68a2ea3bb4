"""Every command with its arguments. Each imports the module that does its work only when it is run."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from greenroom.cli import oversight_commands, trust_commands
from greenroom.domain.lifecycle import State
from greenroom.domain.mode import Mode

app = typer.Typer(
    help="Greenroom triages a podcast's inbox, with a person in the loop.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
guests = typer.Typer(help="Past and invited guests.", no_args_is_help=True, rich_markup_mode=None)

Paths = Annotated[
    list[Path],
    typer.Argument(
        metavar="PATH...", help="An .eml file, mbox, Maildir, folder, JSON Lines or a form's CSV."
    ),
]
CaseId = Annotated[int, typer.Argument(metavar="ID", help="The case's number, as `list` shows it.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Choice = Literal[
    "approve",
    "decline",
    "takeover",
    "ask",
    "discard",
    "waitlist",
    "not-a-pitch",
    "block-sender",
    "block-domain",
    "was-sent",
]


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
def triage(paths: Paths, as_json: AsJson = False) -> None:
    """Judge mail, without storing or sending anything."""
    from greenroom.cli import judging

    judging.triage(paths, as_json)


@app.command()
def ingest(paths: Paths) -> None:
    """Store mail for `run`. The same mail is stored once."""
    from greenroom.cli import running, terminal

    running.ingest(terminal.open_parts(), paths)


@app.command()
def run(
    until_idle: Annotated[
        bool, typer.Option("--until-idle", help="Do all that is due now, and exit.")
    ] = False,
) -> None:
    """Run the service."""
    from greenroom.cli import running

    running.run(until_idle)


@app.command("list")
def list_cases(
    state: Annotated[
        list[State] | None, typer.Option(metavar="NAME", help="Only cases in this state.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the cases."""
    from greenroom.cli import listing, terminal

    listing.list_cases(terminal.open_parts(), state or [], as_json)


@app.command()
def show(case_id: CaseId, as_json: AsJson = False) -> None:
    """One case: every hand-off, and why a reply was allowed out."""
    from greenroom.cli import showing

    showing.show_case(case_id, as_json)


@app.command()
def decide(
    case_id: CaseId,
    verdict: Choice,
    text: Annotated[
        str | None, typer.Option(help="The whole reply, in place of the draft. `ask` needs it.")
    ] = None,
    to: Annotated[str | None, typer.Option(help="Another address to send it to.")] = None,
) -> None:
    """Give a verdict. `approve` says yes to the sender."""
    from greenroom.cli import deciding

    deciding.decide(case_id, verdict, text, to)


@app.command()
def schedule(
    case_id: CaseId, when: Annotated[str, typer.Argument(help="In your time zone, like 2027-01-12T10:00.")]
) -> None:
    """Set or move an invited guest's recording."""
    from greenroom.cli import deciding

    deciding.pick_time(case_id, when)


@app.command()
def cancel(case_id: CaseId) -> None:
    """Call off an invitation or a recording."""
    from greenroom.cli import deciding

    deciding.cancel(case_id)


@app.command()
def resort(case_id: CaseId, kind: Literal["pitch", "refund", "bug", "sponsor", "listener", "other"]) -> None:
    """Correct a case's kind, which moves it to that desk."""
    from greenroom.cli import deciding

    deciding.resort(case_id, kind)


@app.command()
def undo(case_id: CaseId) -> None:
    """Take back a verdict that has not been carried out."""
    from greenroom.cli import deciding

    deciding.undo(case_id)


@app.command()
def retry(case_id: CaseId) -> None:
    """Try a stuck case again, or rescue a held or ignored one."""
    from greenroom.cli import deciding

    deciding.retry(case_id)


@app.command()
def mode(
    name: Annotated[Mode | None, typer.Argument()] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Switch to auto without being asked.")] = False,
) -> None:
    """Show or switch the mode: shadow, review or auto."""
    from greenroom.cli import deciding

    deciding.mode(name, yes)


@app.command()
def pause() -> None:
    """Let no reply leave until `resume`."""
    from greenroom.cli import deciding

    deciding.pause(True)


@app.command()
def resume() -> None:
    """Let replies leave again."""
    from greenroom.cli import deciding

    deciding.pause(False)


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


app.add_typer(trust_commands.app)
app.add_typer(oversight_commands.app)
app.add_typer(guests, name="guests")
