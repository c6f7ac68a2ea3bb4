"""A case as one line of a list."""

from collections.abc import Sequence

from greenroom.cases.presenting.evidence import finding_of, heading_of
from greenroom.domain.cases.case import Case
from greenroom.domain.cases.lifecycle import State
from greenroom.slack.taps import Tap, TapKind
from greenroom.slack.views.blocks import Block, button, context, escaped, formatted, section


def headline(case: Case) -> str:
    return f"*{escaped(case.title, 45)}* · {escaped(case.about, 70)}"


def open_button(case: Case) -> Block:
    return button("Open", Tap.on(TapKind.OPEN, case.id))


def case_line(case: Case) -> Block:
    gist = escaped(case.note or " ".join(finding_of(case) or [heading_of(case)]), 130)
    state = "" if case.state is State.AWAITING_REVIEW else f" · {case.state}"
    return section(formatted(f"{headline(case)}\nCase {case.id}{state} · {gist}"), open_button(case))


def case_lines(cases: Sequence[Case], total: int, nothing: str) -> list[Block]:
    lines = [case_line(case) for case in cases] or [section(formatted(nothing))]
    rest = total - len(cases)
    return (
        [*lines, context(formatted(f"And {rest} more, which move up as you answer."))] if rest > 0 else lines
    )
