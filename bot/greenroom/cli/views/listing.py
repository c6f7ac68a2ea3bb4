"""Many cases, a line each."""

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from greenroom.actions.listing import Summary
from greenroom.base.saved_text import one_line
from greenroom.cli.terminal import console
from greenroom.domain.cases.lifecycle import NEEDS_A_PERSON

_HEADINGS = ("ID", "State", "Kind", "Route", "Guest or sender", "Subject")
_WIDEST_NAME, _NARROWEST_SUBJECT = 40, 20


def print_lines(cases: list[Summary]) -> None:
    """Not a rich table, which takes a second for every thousand rows."""
    rows = [_cells(case) for case in cases]
    *columns, _ = zip(_HEADINGS, *rows, strict=True)
    widths = [min(max(map(cell_len, column)), _WIDEST_NAME) for column in columns]
    widths.append(max(console().width - sum(widths) - 2 * len(widths), _NARROWEST_SUBJECT))

    def line(cells: tuple[str, ...]) -> str:
        return "  ".join(map(_fit, cells, widths)).rstrip()

    lines = [Text(line(_HEADINGS), "bold")]
    for case, cells in zip(cases, rows, strict=True):
        lines.append(Text(line(cells), "yellow" if case.state in NEEDS_A_PERSON else ""))
        if case.note:
            lines.append(Text(" " * (widths[0] + 2) + one_line(case.note), "dim"))
    console().print(*lines, sep="\n", soft_wrap=True)


def _cells(case: Summary) -> tuple[str, ...]:
    values = case.id, case.state, case.kind, case.route, case.guest_name or case.sender, case.subject
    return tuple(one_line(str(value or "")) for value in values)


def _fit(text: str, width: int) -> str:
    return set_cell_size(text, width) if cell_len(text) <= width else set_cell_size(text, width - 1) + "…"
