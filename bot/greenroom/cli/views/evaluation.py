"""How well labelled mail is judged."""

from collections.abc import Mapping, Sequence
from textwrap import shorten

from pydantic import Field
from rich.table import Column

from greenroom.actions.evaluation import Evaluation
from greenroom.base.wording import counted
from greenroom.cli.terminal import print_table, say
from greenroom.cli.views.records import Record
from greenroom.evaluation.scorecard import Figures, Mistake

SYSTEMS = {"greenroom": "Greenroom", "single_prompt": "Single prompt", "always_decline": "Always decline"}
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


class EstimateRecord(Record):
    value: float
    low: float
    high: float
    total: int
    count: int | None


class _Bin(Record):
    confidence: float
    right: EstimateRecord


class _Mistake(Record):
    id: str
    subject: str
    step: str
    expected: str
    got: str
    reason: str


Measures = dict[str, EstimateRecord | None]


class EvaluationRecord(Record):
    mails: int
    back_end: str
    degraded: int
    steps: Measures
    greenroom: Measures
    single_prompt: Measures | None = Field(None, exclude_if=lambda measures: measures is None)
    always_decline: Measures
    calibration: dict[str, list[_Bin]]
    cost_usd: dict[str, float | None]
    mistakes: list[_Mistake]


def print_evaluation(found: Evaluation, back_end: str) -> None:
    say(f"{counted(found.mails, 'mail')}, {found.source}. Back end: {back_end}.")
    say("Brackets hold 95% intervals. Advice to have a person look counts as a miss.\n", "dim")
    _print_tables(found.steps, found.whole, found.mistakes)
    for name, cost in found.cost_usd.items():
        if cost:
            say(f"{SYSTEMS[name]} cost ${cost:.4f}.")


def _print_tables(by_step: Figures, whole: Mapping[str, Figures], mistakes: Sequence[Mistake]) -> None:
    print_table(["Each step alone", ""], [(_MEASURES[name], each) for name, each in by_step.items() if each])
    rows = [
        (_MEASURES[measure], *(figures[measure] or "-" for figures in whole.values()))
        for measure in whole["greenroom"]
        if any(figures[measure] for figures in whole.values())
    ]
    print_table(["The whole", *(SYSTEMS[name] for name in whole)], rows)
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
