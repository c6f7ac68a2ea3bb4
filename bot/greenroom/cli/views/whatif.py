"""The pitches that edited preferences would flip."""

from rich.table import Column

from greenroom.cli.terminal import print_table
from greenroom.cli.views.records import Record
from greenroom.evaluation.whatif import Flip


class _Outcome(Record):
    recommendation: str
    route: str
    reason: str


class FlipRecord(Record):
    id: int
    guest_name: str | None
    subject: str
    wanted: bool
    before: _Outcome
    after: _Outcome


def print_flips(flips: list[Flip]) -> None:
    outcomes = (Column(name, no_wrap=True) for name in ("Verdict", "Now", "After"))
    rows = [
        (f.pitch.case.id, f.pitch.case.title, f.hosts_answer, f.before, f.after, f.after.reason)
        for f in flips
    ]
    print_table(["Case", "Guest", *outcomes, "Why"], rows)
