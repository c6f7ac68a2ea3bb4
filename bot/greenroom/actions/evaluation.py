"""Measuring the judgement: against labels, under edited preferences, and beside another workflow."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from greenroom.actions.context import Context
from greenroom.actions.permission import decides, main_approvers, reads, terminal_only
from greenroom.base.errors import UserError
from greenroom.base.progress import StartBar
from greenroom.evaluation import comparison, scorecard
from greenroom.evaluation.estimates import Bin, calibration_bins
from greenroom.evaluation.labels import split_labels
from greenroom.evaluation.old_decisions import find_columns, read_decision, read_meanings
from greenroom.evaluation.replay import stored_pitches
from greenroom.evaluation.row_files import read_row_file
from greenroom.evaluation.scoring import Example, call_of_one_prompt, example_from, mark, without
from greenroom.evaluation.whatif import USUAL_LIMIT, Replayer, WhatIf
from greenroom.judging.passing_steps import PassingSteps
from greenroom.ledger.running.trail import total_cost
from greenroom.show.files import read_guests_file, read_preferences_file
from greenroom.show.folder import GUESTS, PREFERENCES
from greenroom.show.library import check_understood, compose_show
from greenroom_agents.contracts import Show

if TYPE_CHECKING:
    from greenroom_agents.remote import ModelServer

Outcome = TypeVar("Outcome")

_LATEST_VERDICTS = 500


@dataclass(frozen=True)
class Evaluation:
    mails: int
    source: str
    degraded: int
    steps: scorecard.Figures
    mistakes: Sequence[scorecard.Mistake]
    whole: dict[str, scorecard.Figures]
    """By system, as are the next two."""
    calibration: dict[str, list[Bin]]
    cost_usd: dict[str, float | None]


@reads(terminal_only)
def evaluate(
    context: Context, path: Path | None, baseline: "ModelServer | None", start: StartBar
) -> Evaluation:
    """Without a path, the labels are the host's own verdicts. `baseline` tries the job as a single prompt."""
    examples, source = _labelled(context, path) if path else _own_verdicts(context)
    agents, policy, steps = context.ports.agents_with(), context.policy, {"greenroom": PassingSteps()}

    def each(doing: str, judge: Callable[[Example], Outcome]) -> list[Outcome]:
        advance, outcomes = start(doing, len(examples)), []
        with ThreadPoolExecutor(context.ports.judges) as pool:
            for outcome in pool.map(judge, examples):
                outcomes.append(outcome)
                advance()
        return outcomes

    marked = each("Judging", lambda example: mark(example, agents, policy, steps["greenroom"]))
    calls = {"greenroom": [one.call for one in marked]}
    if baseline:
        metered = steps["single_prompt"] = PassingSteps()
        calls["single_prompt"] = each(
            "Single prompt", lambda e: call_of_one_prompt(e, baseline, policy, metered)
        )
    calls["always_decline"] = [scorecard.ALWAYS_DECLINE] * len(examples)
    pairs = {name: list(zip((e.labels for e in examples), made, strict=True)) for name, made in calls.items()}
    return Evaluation(
        mails=len(examples),
        source=source,
        degraded=sum(one.assessment is not None and one.assessment.scores.degraded for one in marked),
        steps=scorecard.each_step(marked, policy.thresholds),
        mistakes=scorecard.mistakes(marked),
        whole={name: scorecard.the_whole(found) for name, found in pairs.items()},
        calibration={name: calibration_bins(scorecard.forecasts(pairs[name])) for name in steps},
        cost_usd={name: total_cost(metered.used) for name, metered in steps.items()},
    )


@reads(terminal_only)
def whatif(context: Context, path: Path, limit: int | None, start: StartBar) -> tuple[WhatIf, bool]:
    """What would flip, and whether the file is in force and was compared with the version before it."""
    edited = read_preferences_file(path)
    try:
        check_understood(edited)
    except UserError as problem:
        raise UserError(str(problem).replace("preferences.md", str(path))) from None
    show = context.ports.show_without_storing()
    with context.ledger.read() as books:
        pitches = stored_pitches(books, limit or USUAL_LIMIT)
        earlier = [version.text for version in books.preferences.latest(2) if version.text != edited]
    if edited_in_place := edited == show.preferences and bool(earlier):
        show = show.model_copy(update={"preferences": earlier[0]})
    agents = context.ports.agents_with()
    replayer = Replayer(context.ledger, agents, context.policy, context.ports.judges)
    return replayer.what_if(pitches, show, edited, start("Replaying", len(pitches))), edited_in_place


@decides(terminal_only)
def import_decisions(
    context: Context, path: Path, column: str | None, means: Sequence[str]
) -> tuple[int, int]:
    """How many were imported, and how many rows had none."""
    meanings, file = read_meanings(means), read_row_file(path)
    columns = find_columns(file.columns, column)
    rows = file.each(lambda row, _: read_decision(row, columns, meanings))
    fresh = list(dict.fromkeys(row for row in rows if row))
    # A later export corrects an earlier one.
    about = {(each.sender, each.subject, each.guest) for each in fresh}
    with context.ledger.write() as books:
        kept = [e for e in books.learning.old_decisions() if (e.sender, e.subject, e.guest) not in about]
        books.learning.replace_old_decisions([*kept, *fresh])
    return len(fresh), rows.count(None)


@reads(main_approvers)
def compare(context: Context) -> comparison.Comparison:
    with context.ledger.read() as books:
        return comparison.compare(books)


def _labelled(context: Context, path: Path) -> tuple[list[Example], str]:
    path = path / "inbox.jsonl" if path.is_dir() else path
    if not path.exists():
        raise UserError(f"{path} does not exist; check the path.")
    is_beside = (path.parent / PREFERENCES).exists()
    show = _show_in(context, path.parent) if is_beside else context.ports.show_without_storing()

    def example(row: Mapping[str, object], number: int) -> Example:
        labels, fields = split_labels(row, f"line {number}")
        incoming = context.ports.reader.read_fields(fields, str(path))
        if incoming.mail is None:
            raise UserError(incoming.refusal)
        # Labelled mail is old by now, and would all go to a person for that alone.
        return Example(
            labels, [incoming.mail], without(show, incoming.mail), incoming.mail.date or context.ports.clock()
        )

    against = path.parent / PREFERENCES if is_beside else "your own preferences"
    return read_row_file(path).each(example), f"judged by {against}"


def _show_in(context: Context, folder: Path) -> Show:
    """With the past pitches, if it is the host's own show."""
    preferences = read_preferences_file(folder / PREFERENCES)
    check_understood(preferences)
    guests = read_guests_file(folder / GUESTS) if (folder / GUESTS).exists() else ()
    show = compose_show(preferences, guests, context.policy, context.policy.hours.day(context.ports.clock()))
    with suppress(UserError):  # There need be no show here.
        ours = context.ports.show_without_storing()
        if ours.preferences == preferences:
            return show.model_copy(update={"history": ours.history})
    return show


def _own_verdicts(context: Context) -> tuple[list[Example], str]:
    with context.ledger.read() as books:
        pitches = stored_pitches(books, _LATEST_VERDICTS, answered_only=True)
    if not pitches:
        raise UserError(
            "You have given no verdict on a pitch yet; give some, or name a file of labelled mail."
        )
    show = context.ports.show_without_storing()
    source = "labelled by your own verdicts. You mostly see the hard ones, so `greenroom report` has the fair rates"
    return [example_from(pitch, show, context.policy) for pitch in reversed(pitches)], source
