"""`eval`: how well labelled mail is judged."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from textwrap import shorten
from typing import TypeVar

from rich.table import Column

from greenroom.base.errors import UserError
from greenroom.base.wording import counted
from greenroom.cli.row_files import read_row_file
from greenroom.cli.terminal import err, open_parts, plain, print_json, print_table, progress_bar, say
from greenroom.evaluation import scorecard
from greenroom.evaluation.estimates import calibration_bins
from greenroom.evaluation.labels import split_labels
from greenroom.evaluation.replay import stored_pitches
from greenroom.evaluation.scorecard import Figures, Mistake
from greenroom.evaluation.scoring import Example, call_of_one_prompt, example_from, mark
from greenroom.judging.passing_steps import MeteredSteps
from greenroom.show.files import read_guests_file, read_preferences_file
from greenroom.show.folder import GUESTS, PREFERENCES
from greenroom.show.library import check_understood, compose_show
from greenroom.wiring.parts import Parts
from greenroom_agents.contracts import Show

Outcome = TypeVar("Outcome")

_LATEST_VERDICTS = 500
_SYSTEMS = {"greenroom": "Greenroom", "single_prompt": "Single prompt", "always_decline": "Always decline"}
_MEASURES = {
    "kind": "Kind is right",
    "guest_name": "Guest name is right",
    "topics_found": "Topics were found",
    "insufficient": "Insufficient or not is right",
    "overlap_correlation": "Correlation of overlap with topic_fit",
    "repeats_caught": "Repeats caught by redundancy",
    "good_guests_called_repeats": "Good guests called repeats",
    "recommendation": "Recommendation matches the label",
    "agreement": "Agreement on pitches",
    "good_guests_auto_declined": "Good guests auto-declined",
    "bad_pitches_auto_declined": "Bad pitches handled alone",
    "other_mail_auto_declined": "Other mail auto-declined",
    "wrong_auto_declines": "Wrong ones among auto-declines",
    "calibration_error": "Calibration error",
}


def evaluate(path: Path | None, plot: Path | None, *, baseline: bool, as_json: bool) -> None:
    parts = open_parts()
    if plot:
        from greenroom.cli.calibration_plot import check_target

        check_target(plot)
    examples, source = _labelled(parts, path) if path else _own_verdicts(parts)
    agents, policy, steps = parts.agents_with(), parts.policy, {"greenroom": MeteredSteps()}
    marked = _each(parts, "Judging", examples, lambda each: mark(each, agents, policy, steps["greenroom"]))
    calls = {"greenroom": [each.call for each in marked]}
    if baseline and parts.settings.uses_a_model:
        server, metered = parts.model_server, steps.setdefault("single_prompt", MeteredSteps())
        calls["single_prompt"] = _each(
            parts, "Single prompt", examples, lambda each: call_of_one_prompt(each, server, policy, metered)
        )
    calls["always_decline"] = [scorecard.ALWAYS_DECLINE] * len(examples)
    labelled = {
        name: list(zip((e.labels for e in examples), made, strict=True)) for name, made in calls.items()
    }

    by_step, mistakes = scorecard.each_step(marked, policy.thresholds), scorecard.mistakes(marked)
    whole = {name: scorecard.the_whole(pairs) for name, pairs in labelled.items()}
    bins = {name: calibration_bins(scorecard.forecasts(labelled[name])) for name in steps}
    back_end = parts.model_server.model if parts.settings.uses_a_model else "local"
    degraded = sum(each.assessment is not None and each.assessment.scores.degraded for each in marked)
    if as_json:
        print_json(
            {
                "mails": len(examples),
                "back_end": back_end,
                "degraded": degraded,
                "steps": _as_json(by_step),
                **{name: _as_json(figures) for name, figures in whole.items()},
                "calibration": {name: list(map(asdict, found)) for name, found in bins.items()},
                "cost_usd": {name: metered.cost_usd for name, metered in steps.items()},
                "mistakes": list(map(asdict, mistakes)),
            }
        )
    else:
        say(f"{counted(len(examples), 'mail')}, {source}. Back end: {back_end}.")
        say("Brackets hold 95% intervals. Advice to have a person look counts as a miss.\n", "dim")
        _print_tables(by_step, whole, mistakes)
        for name, metered in steps.items():
            if metered.cost_usd:
                say(f"{_SYSTEMS[name]} cost ${metered.cost_usd:.4f}.")
    if degraded:
        err.print(
            f"Embeddings failed for {degraded} pitches, so these figures are too low; run `greenroom doctor`."
        )
    if plot:
        from greenroom.cli.calibration_plot import draw

        draw(
            plot,
            {_SYSTEMS[name]: found for name, found in bins.items()},
            policy.thresholds.decline_confidence,
        )
        err.print(plain(f"The calibration plot is in {plot}."), soft_wrap=True)


def _labelled(parts: Parts, path: Path) -> tuple[list[Example], str]:
    path = path / "inbox.jsonl" if path.is_dir() else path
    if not path.exists():
        raise UserError(f"{path} does not exist; check the path.")
    is_beside = (path.parent / PREFERENCES).exists()
    show = _show_in(parts, path.parent) if is_beside else parts.show_without_storing()

    def example(row: Mapping[str, object], number: int) -> Example:
        labels, fields = split_labels(row, f"line {number}")
        incoming = parts.reader.read_fields(fields, str(path))
        if incoming.mail is None:
            raise UserError(incoming.refusal)
        # Labelled mail is old by now, and would all go to a person for that alone.
        return Example(labels, [incoming.mail], show, incoming.mail.date or parts.clock())

    against = path.parent / PREFERENCES if is_beside else "your own preferences"
    return read_row_file(path).each(example), f"judged by {against}"


def _show_in(parts: Parts, folder: Path) -> Show:
    preferences = read_preferences_file(folder / PREFERENCES)
    check_understood(preferences)
    guests = read_guests_file(folder / GUESTS) if (folder / GUESTS).exists() else ()
    return compose_show(preferences, guests, parts.policy, parts.policy.hours.day(parts.clock()))


def _own_verdicts(parts: Parts) -> tuple[list[Example], str]:
    with parts.ledger.read() as books:
        pitches = stored_pitches(books, _LATEST_VERDICTS, answered_only=True)
    if not pitches:
        raise UserError(
            "You have given no verdict on a pitch yet; give some, or name a file of labelled mail."
        )
    show = parts.show_without_storing()
    source = "labelled by your own verdicts. You mostly see the hard ones, so `greenroom report` has the fair rates"
    return [example_from(pitch, show, parts.policy) for pitch in reversed(pitches)], source


def _each(
    parts: Parts, doing: str, examples: Sequence[Example], judge: Callable[[Example], Outcome]
) -> list[Outcome]:
    with ThreadPoolExecutor(parts.judges) as pool, progress_bar() as bar:
        return list(bar.track(pool.map(judge, examples), len(examples), description=doing))


def _as_json(figures: Figures) -> dict[str, object]:
    return {name: estimate and asdict(estimate) for name, estimate in figures.items()}


def _print_tables(by_step: Figures, whole: Mapping[str, Figures], mistakes: Sequence[Mistake]) -> None:
    print_table(["Each step alone", ""], [(_MEASURES[name], each) for name, each in by_step.items() if each])
    rows = [
        (_MEASURES[measure], *(figures[measure] or "-" for figures in whole.values()))
        for measure in whole["greenroom"]
        if any(figures[measure] for figures in whole.values())
    ]
    print_table(["The whole", *(_SYSTEMS[name] for name in whole)], rows)
    if not mistakes:
        say("No mistakes.")
        return
    print_table(
        [Column("Mail", no_wrap=True), "Subject", Column("Step", no_wrap=True), "Label", "Got", "Why"],
        [
            (m.id, shorten(m.subject, 60, placeholder="…"), m.step, m.expected, m.got, m.reason)
            for m in mistakes
        ],
        counted(len(mistakes), "mistake"),
    )
