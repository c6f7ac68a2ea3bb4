"""The commands that correct who is who."""

from typing import Annotated, Literal

import typer

from greenroom.cli.commands.arguments import AsJson, CaseId
from greenroom.cli.commands.cases import show_what_waits
from greenroom.cli.terminal import (
    open_context,
    print_json,
    say,
)

app = typer.Typer()


@app.command("people")
def list_people(case_id: CaseId, as_json: AsJson = False) -> None:
    """Who is on a case, and who gets its replies."""
    from greenroom.actions import people
    from greenroom.cli.views.case import print_people
    from greenroom.cli.views.case_record import people_records

    cast = people.of_case(open_context(), case_id)
    if as_json:
        print_json(*people_records(cast))
    else:
        print_people(cast)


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
    from greenroom.actions import people
    from greenroom.cli.views.case import print_people
    from greenroom.conversations.corrections import PersonChange
    from greenroom.domain.cases.people import PersonRole

    context = open_context()
    people.correct(
        context, case_id, [PersonChange(address, name, role and PersonRole(role), invite, drop, reply_to)]
    )
    print_people(people.of_case(context, case_id))
    show_what_waits(context, case_id)


@app.command()
def rename(case_id: CaseId, name: Annotated[str, typer.Argument(metavar="NAME")]) -> None:
    """Correct the guest's name."""
    from greenroom.actions import people

    context = open_context()
    say(f"The guest of case {case_id} is {people.correct(context, case_id, guest_name=name).guest_name}.")
    show_what_waits(context, case_id)


@app.command()
def split(
    case_id: CaseId,
    mail: Annotated[
        int | None, typer.Option(help="A mail that belongs elsewhere, as `show` numbers it.")
    ] = None,
    guest: Annotated[str | None, typer.Option(help="A further guest whom its mail offers.")] = None,
) -> None:
    """Give one mail, or a further guest, a case of its own."""
    from greenroom.actions import people

    new = people.split(open_context(), case_id, mail_id=mail, guest=guest)
    say(f"Case {new.id} was split off case {case_id}. `greenroom run` judges it.")


@app.command()
def merge(
    case_id: CaseId, into: Annotated[int, typer.Argument(metavar="INTO", help="The case that it belongs to.")]
) -> None:
    """Move a case's mail and people into another."""
    from greenroom.actions import people

    left = people.merge(open_context(), case_id, into)
    say(f"Case {case_id} joined case {left.id}, whose replies go to {left.correspondent}.")
    say("`greenroom run` reads its mail again there.")
