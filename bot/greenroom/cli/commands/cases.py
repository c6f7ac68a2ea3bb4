"""The commands that show and answer cases."""

from typing import Annotated, Literal

import typer

from greenroom.cli.commands.arguments import AsJson, CaseId
from greenroom.domain.cases.lifecycle import State

app = typer.Typer()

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
    "accept",
]


@app.command("list")
def list_cases(
    state: Annotated[
        list[State] | None, typer.Option(metavar="NAME", help="Only cases in this state.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the cases."""
    from greenroom.cli import listing
    from greenroom.wiring.parts import Parts
    from greenroom.wiring.settings import load_settings

    # Nothing here logs, and scripts call it often enough to notice the logger's import.
    listing.list_cases(Parts(load_settings()), state or [], as_json)


@app.command()
def show(case_id: CaseId, as_json: AsJson = False) -> None:
    """One case: every hand-off, and why a reply was allowed out."""
    from greenroom.cli import showing

    showing.show_case(case_id, as_json)


@app.command()
def decide(
    case_id: CaseId,
    verdict: Annotated[Choice, typer.Argument(help="`show ID` says which fit the case, and what each does.")],
    text: Annotated[
        str | None, typer.Option(help="The whole reply, in place of the draft. `ask` needs it.")
    ] = None,
    to: Annotated[
        str | None, typer.Option(help="Another address to send it to, or the one to accept.")
    ] = None,
) -> None:
    """Give a verdict. `approve` says yes to the sender."""
    from greenroom.cli import deciding, people

    if verdict == "accept":
        people.accept(case_id, to)
    else:
        deciding.decide(case_id, verdict, text, to)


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
def resort(case_id: CaseId, kind: Literal["pitch", "refund", "bug", "sponsor", "listener", "other"]) -> None:
    """Correct a case's kind, which moves it to that desk."""
    from greenroom.cli import deciding

    deciding.resort(case_id, kind)


@app.command()
def schedule(
    case_id: CaseId,
    when: Annotated[
        str | None,
        typer.Argument(help="In your time zone, like 2027-01-12T10:00. Without it, other times are offered."),
    ] = None,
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
def subscription(case_id: CaseId, choice: Literal["cancel", "keep"]) -> None:
    """Choose whether the answer to a refund request also ends the subscription."""
    from greenroom.cli import deciding

    deciding.choose_subscription(case_id, cancels=choice == "cancel")
