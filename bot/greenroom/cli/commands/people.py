"""The commands that correct who is who."""

from typing import Annotated, Literal

import typer

from greenroom.cli.commands.arguments import AsJson, CaseId

app = typer.Typer()


@app.command("people")
def list_people(case_id: CaseId, as_json: AsJson = False) -> None:
    """Who is on a case, and who gets its replies."""
    from greenroom.cli import people

    people.list_people(case_id, as_json)


@app.command()
def person(
    case_id: CaseId,
    address: Annotated[str, typer.Argument(metavar="ADDRESS", help="Someone on the case, or to be added.")],
    role: Annotated[
        Literal["guest", "representative", "nominator", "requester", "copied"] | None,
        typer.Option(help="A guest, a representative and a requester have a say."),
    ] = None,
    name: Annotated[str | None, typer.Option(help="What letters call them.")] = None,
    reply_to: Annotated[bool, typer.Option("--reply-to", help="Send replies to them from now on.")] = False,
    invite: Annotated[bool | None, typer.Option(help="Put them on the calendar invitation.")] = None,
    drop: Annotated[bool | None, typer.Option("--drop/--keep", help="Send them nothing more.")] = None,
) -> None:
    """Add someone to a case, change their role or drop them."""
    from greenroom.cli import people
    from greenroom.conversations.corrections import PersonChange
    from greenroom.domain.cases.people import PersonRole

    people.change_person(
        case_id, PersonChange(address, name, role and PersonRole(role), invite, drop, reply_to)
    )


@app.command()
def rename(case_id: CaseId, name: Annotated[str, typer.Argument(metavar="NAME")]) -> None:
    """Correct the guest's name."""
    from greenroom.cli import people

    people.rename(case_id, name)


@app.command()
def split(
    case_id: CaseId,
    mail: Annotated[
        int | None, typer.Option(help="A mail that belongs elsewhere, as `show` numbers it.")
    ] = None,
    guest: Annotated[str | None, typer.Option(help="A further guest whom its mail offers.")] = None,
) -> None:
    """Give one mail, or a further guest, a case of its own."""
    from greenroom.cli import people

    people.split(case_id, mail, guest)


@app.command()
def merge(
    case_id: CaseId, into: Annotated[int, typer.Argument(metavar="INTO", help="The case that it belongs to.")]
) -> None:
    """Move a case's mail and people into another."""
    from greenroom.cli import people

    people.merge(case_id, into)
