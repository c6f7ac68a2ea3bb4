"""`list`."""

from rich.table import Column

from greenroom.cli.terminal import plain, print_json, print_table, say
from greenroom.domain.lifecycle import NEEDS_A_PERSON, State
from greenroom.wiring.parts import Parts


def list_cases(parts: Parts, states: list[State], as_json: bool) -> None:
    with parts.ledger.read() as books:
        cases = books.cases.summaries(states)
    if as_json:
        for case in cases:
            print_json(vars(case))
    elif not cases:
        say("No such cases." if states else "No cases yet. `greenroom ingest PATH` stores mail.")
    else:
        columns = [Column(name, no_wrap=True) for name in ("ID", "State", "Kind", "Route")]
        print_table(
            [*columns, Column("Guest or sender", overflow="fold"), Column("Subject", overflow="fold")],
            (
                [
                    case.id,
                    plain(case.state, "yellow" if case.state in NEEDS_A_PERSON else ""),
                    case.kind,
                    case.route,
                    case.guest_name or case.sender,
                    plain(case.subject[:100]) + plain(f"\n{case.note}" if case.note else "", "dim"),
                ]
                for case in cases
            ),
        )
