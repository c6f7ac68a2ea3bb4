"""`mode`, `pause` and `resume`."""

import typer

from greenroom.autonomy import modes
from greenroom.base.errors import UserError
from greenroom.cli.terminal import is_interactive, open_parts, person, say
from greenroom.domain.mode import Mode


def mode(name: Mode | None, yes: bool) -> None:
    parts = open_parts()
    with parts.ledger.read() as books:
        current, paused = books.controls.mode, books.controls.paused
    if name is None:
        say(f"{current}: {current.meaning}.{' Paused.' if paused else ''}")
        return
    if name is Mode.AUTO:
        with parts.ledger.read() as books:
            record, warning = modes.case_against_auto(books, parts.policy)
        say("\n".join([*record, ""]))
        if warning and not yes:
            if not is_interactive():
                raise UserError(f"{warning} To switch all the same, add --yes.")
            typer.confirm(f"{warning} Switch all the same?", abort=True)
    with parts.ledger.write() as books:
        switched = modes.switch_mode(books, parts.policy, name, person())
    say(switched)


def pause(paused: bool) -> None:
    with open_parts().ledger.write() as books:
        answer = modes.set_paused(books, paused, person())
    say(answer)
