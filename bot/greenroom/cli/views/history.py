"""The imported threads, what they teach, and the backtest."""

import datetime as dt
from collections.abc import Sequence

from rich.table import Column

from greenroom.cases.presenting.precedents import Precedent
from greenroom.cli.terminal import print_table, say
from greenroom.cli.views.records import PastPitchRecord, Record
from greenroom.domain.records.past_mail import ImportedThread
from greenroom.domain.times.hours import Hours
from greenroom.history.backtest import NO_PROOF, Backtest
from greenroom.history.lessons import Lessons
from greenroom.history.summary import Summary, why
from greenroom_agents.contracts import Kind, Outcome, PastPitch

_VERDICTS = (Outcome.INVITED, Outcome.DECLINED, Outcome.UNANSWERED)
_EXAMPLES = 3


class ThreadRecord(Record):
    id: int
    sender: str
    subject: str
    date: dt.date
    kind: str
    guest_name: str | None
    outcome: str
    basis: str
    is_evidence: bool


class LineRecord(Record):
    code: str
    text: str
    wanted: bool
    pitches: list[PastPitchRecord]


class LessonsRecord(Record):
    threads: int
    invited: int
    declined: int
    unanswered: int
    verdicts: int
    lines: list[LineRecord]
    overlooked: list[PastPitchRecord]
    senders: dict[str, dict[str, int]]


class BacktestRecord(Record):
    pitches: int
    unwanted: int
    handled_alone: int
    handled_rate: float | None
    invited: int
    advised: int
    lost: int
    lost_guests: list[PastPitchRecord]


def thread_record(thread: ImportedThread, hours: Hours) -> ThreadRecord:
    guest_name = thread.guest_name if thread.kind is Kind.PITCH else None
    return ThreadRecord.of(thread, date=hours.day(thread.at), guest_name=guest_name)


def print_threads(threads: Sequence[ImportedThread], hours: Hours, *, everything: bool) -> None:
    shown = [each for each in threads if everything or each.kind is Kind.PITCH]
    rows = (
        [each.id, hours.day(each.at), each.guest_name or each.sender, each.subject, each.outcome, why(each)]
        for each in shown
    )
    if shown:
        numbers = Column("ID", no_wrap=True), Column("Date", no_wrap=True)
        print_table([*numbers, "Guest or sender", "Subject", Column("Outcome", no_wrap=True), "Why"], rows)
    say("\n".join(Summary.of(threads).lines()))
    if threads:
        rest = " --all lists the rest." if len(shown) < len(threads) else ""
        say(f"To mend one: `greenroom history correct ID OUTCOME`.{rest}", "dim")


def lessons_record(summary: Summary, lessons: Lessons) -> LessonsRecord:
    return LessonsRecord.of(
        summary,
        **{str(each): summary.outcomes[each] for each in _VERDICTS},
        verdicts=lessons.verdicts,
        lines=[LineRecord.of(each, pitches=_records(each.pitches)) for each in lessons.lines],
        overlooked=_records(lessons.overlooked),
        senders={one.sender: {each: one.outcomes[each] for each in _VERDICTS} for one in lessons.regulars},
    )


def print_lessons(summary: Summary, lessons: Lessons) -> None:
    say("\n".join(summary.lines()))
    if lessons.verdicts:
        say(f"Verdicts of yours on cases that count too: {lessons.verdicts}.")
    if lessons.regulars:
        say("")
        rows = ([one.sender, *(one.outcomes[each] for each in _VERDICTS)] for one in lessons.regulars)
        print_table(["Sender", "Invited", "Declined", "Unanswered"], rows, "Who pitches most")
    if lessons.lines:
        say("Lines that you could add to preferences.md", "bold")
        for line in lessons.lines:
            say(f"[{line.code}] For {line.place}: {line.text}")
            say(f"       {line.grounds}", "dim")
            _print_pitches(line.pitches[:_EXAMPLES], indent=7)
        say("To add one: `greenroom history accept CODE`, with --as for your own words.\n", "dim")
    if lessons.overlooked:
        say("Like guests you invited, and never answered", "bold")
        _print_pitches(lessons.overlooked, with_senders=True)


def backtest_record(result: Backtest, lost: Sequence[PastPitch]) -> BacktestRecord:
    rate = result.handled_alone / result.unwanted if result.unwanted else None
    return BacktestRecord.of(result, handled_rate=rate, lost=len(lost), lost_guests=_records(lost))


def print_backtest(result: Backtest, lost: Sequence[PastPitch]) -> None:
    say("\n".join(result.lines()))
    _print_pitches(lost)
    say(NO_PROOF, "dim")


def _print_pitches(pitches: Sequence[PastPitch], indent: int = 0, *, with_senders: bool = False) -> None:
    for pitch in pitches:
        say(f"{' ' * indent}- {Precedent.of(pitch)}{f', from {pitch.sender}' if with_senders else ''}")


def _records(pitches: Sequence[PastPitch]) -> list[PastPitchRecord]:
    return [PastPitchRecord.of(Precedent.of(each)) for each in pitches]
