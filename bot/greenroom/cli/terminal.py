"""What every command shares: results on stdout, logs and progress on stderr, and mail shown as plain text.

`--help` imports this, so whatever is slow to import is imported where it is used.
"""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import BaseModel
    from rich.console import Console
    from rich.progress import Progress
    from rich.table import Column
    from rich.text import Text

    from greenroom.actions.context import Context
    from greenroom.base.progress import StartBar
    from greenroom.wiring.parts import Parts


def open_parts(log_level: str | None = "warning") -> "Parts":
    from greenroom.wiring.parts import Parts
    from greenroom.wiring.settings import load_settings

    if log_level:
        start_logging(log_level)
    return Parts(load_settings())


def open_context(parts: "Parts | None" = None) -> "Context":
    """The person at this terminal, asking of the show in GREENROOM_HOME."""
    import getpass

    from greenroom.actions.context import Context
    from greenroom.domain.cases.approval import Actor, Via

    try:
        name = getpass.getuser()
    except (KeyError, OSError):
        name = "someone"
    return Context(parts or open_parts(), Actor(name, Via.TERMINAL))


def start_logging(level: str) -> None:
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


def is_interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


@cache
def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    width = None if stderr or sys.stdout.isatty() else 140
    return Console(markup=False, highlight=False, emoji=False, stderr=stderr, width=width)


def plain(value: object, style: str = "") -> "Text":
    """No escape sequence in a stranger's text reaches the terminal."""
    from rich.text import Text

    from greenroom.base.saved_text import clean_text

    return value if isinstance(value, Text) else Text(clean_text("" if value is None else str(value)), style)


def say(text: object, style: str = "", *, stderr: bool = False) -> None:
    console(stderr=stderr).print(plain(text, style), soft_wrap=True)


def print_json(*records: "BaseModel") -> None:
    import json

    for record in records:
        print(json.dumps(record.model_dump(mode="json")), flush=True)


def print_table(
    columns: "Iterable[str | Column]", rows: Iterable[Iterable[object]], title: str | None = None
) -> None:
    from rich.box import SIMPLE_HEAD
    from rich.table import Table

    table = Table(
        *columns, box=SIMPLE_HEAD, pad_edge=False, title=title, title_justify="left", title_style="bold"
    )
    for row in rows:
        table.add_row(*map(plain, row))
    console().print(table)


def print_facts(facts: Iterable[tuple[str, object]]) -> None:
    from rich.table import Column, Table

    grid = Table.grid(Column(style="dim", no_wrap=True), Column(overflow="fold"), padding=(0, 2))
    for label, value in facts:
        if value:
            grid.add_row(label, plain(value))
    console().print(grid)


def progress_bar() -> "Progress":
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    err = console(stderr=True)
    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    return Progress(*columns, console=err, transient=True, redirect_stdout=False, disable=not err.is_terminal)


@contextmanager
def counting_bars() -> Iterator["StartBar"]:
    with progress_bar() as bar:
        yield lambda doing, total: partial(bar.advance, bar.add_task(doing, total=total))
