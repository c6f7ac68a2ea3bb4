"""What every command shares: results on stdout, logs and progress on stderr, and mail shown as plain text."""

import getpass
import json
import logging
import os
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from pydantic_core import to_jsonable_python
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from greenroom.base.saved_text import clean_text
from greenroom.domain.cases.approval import Actor, Via
from greenroom.wiring.parts import Parts
from greenroom.wiring.settings import load_settings

if TYPE_CHECKING:
    from rich.progress import Progress

out = Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 140)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)


def open_parts(log_level: int = logging.WARNING) -> Parts:
    start_logging(log_level)
    return Parts(load_settings())


def start_logging(level: int) -> None:
    import structlog

    if not sys.stderr.isatty():  # The model's download would draw its bar among the lines of JSON.
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    # Rich tracebacks would print local variables, which hold mail and secrets.
    for_people = structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback)
    for_machines = [structlog.processors.format_exc_info, structlog.processors.JSONRenderer()]
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper("iso"),
            *([for_people] if sys.stderr.isatty() else for_machines),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: structlog.PrintLogger(sys.stderr),
    )


def person() -> Actor:
    try:
        return Actor(getpass.getuser(), Via.TERMINAL)
    except (KeyError, OSError):
        return Actor("someone", Via.TERMINAL)


def is_interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def plain(value: object, style: str = "") -> Text:
    """No escape sequence in a stranger's text reaches the terminal."""
    return Text(clean_text("" if value is None else str(value)), style)


def say(text: object, style: str = "") -> None:
    out.print(plain(text, style), soft_wrap=True)


def print_json(record: dict[str, Any]) -> None:
    print(json.dumps(record, default=to_jsonable_python), flush=True)


def print_table(
    columns: Iterable[str | Column], rows: Iterable[Iterable[object]], title: str | None = None
) -> None:
    table = Table(
        *columns, box=box.SIMPLE_HEAD, pad_edge=False, title=title, title_justify="left", title_style="bold"
    )
    for row in rows:
        table.add_row(*(cell if isinstance(cell, Text) else plain(cell) for cell in row))
    out.print(table)


def print_facts(facts: Iterable[tuple[str, object]]) -> None:
    grid = Table.grid(Column(style="dim", no_wrap=True), Column(overflow="fold"), padding=(0, 2))
    for label, value in facts:
        if value:
            grid.add_row(label, plain(value))
    out.print(grid)


def progress_bar() -> "Progress":
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    return Progress(*columns, console=err, transient=True, redirect_stdout=False, disable=not err.is_terminal)
