"""Arguments that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

Paths = Annotated[
    list[Path],
    typer.Argument(metavar="PATH", help="An .eml file, mbox, Maildir, folder, JSON Lines or a form's CSV."),
]
CaseId = Annotated[int, typer.Argument(metavar="ID", help="The case's number, as `list` shows it.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
