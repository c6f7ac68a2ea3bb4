"""The report on auto mode, suggested edits, and what an edit would flip."""

import difflib
import json
from collections.abc import Sequence
from enum import StrEnum

from greenroom.autonomy.report import TrustReport
from greenroom.domain.cases.case import Case
from greenroom.domain.records.suggestions import MAX_LINE, Suggestion, SuggestionStatus
from greenroom.evaluation.whatif import Flip, WhatIf
from greenroom.ledger.records.show import PreferenceVersion
from greenroom.slack.taps import Tap, TapKind
from greenroom.slack.views.blocks import (
    Block,
    Message,
    actions,
    button,
    context,
    escaped,
    formatted,
    header,
    modal,
    plain,
    section,
)
from greenroom.slack.views.dialogs import preferences_dialog
from greenroom.slack.views.lines import headline, open_button
from greenroom.slack.views.overview import LINES

WHATIF_DIALOG, SUGGESTION_DIALOG = "whatif", "suggestion"
_CASES_SHOWN = 5


class Step(StrEnum):
    """Old messages keep their buttons, so these values never change."""

    PREVIEW = "preview"
    REPLAY = "replay"
    DISMISS = "dismiss"
    APPLY = "apply"


def report_blocks(report: TrustReport) -> list[Block]:
    findings = report.findings()
    return [
        header("How far auto mode can be trusted"),
        *(section(plain(line)) for line in findings),
        section(plain("\n".join(report.lines()[len(findings) :]))),
        context(plain(f"The mode is {report.mode}. The bounds hold however often you look.")),
    ]


def suggestion_message(suggestion: Suggestion, cases: Sequence[Case]) -> Message:
    if suggestion.fate is not SuggestionStatus.OPEN:
        said = f"A suggested edit of your preferences was {suggestion.fate}."
        return Message(said, [context(plain(said))])
    blocks = [
        header("A suggested edit of your preferences"),
        section(plain(f"{suggestion.grounds} Add this to {suggestion.place}?")),
        section(plain(suggestion.line)),
        *(section(formatted(headline(case)), open_button(case)) for case in cases[:_CASES_SHOWN]),
        actions(
            button("Preview the edit", _tap(TapKind.SUGGESTION, Step.PREVIEW, suggestion.id), "primary"),
            button("What would flip?", _tap(TapKind.SUGGESTION, Step.REPLAY, suggestion.id)),
            button("Dismiss", _tap(TapKind.SUGGESTION, Step.DISMISS, suggestion.id)),
        ),
    ]
    return Message("A suggested edit of your preferences", blocks)


def suggestion_dialog(suggestion: Suggestion, before: str, after: str) -> Block:
    field = {
        "type": "plain_text_input",
        "action_id": "line",
        "initial_value": suggestion.line,
        "max_length": MAX_LINE,
    }
    blocks = [
        section(plain(_difference(before, after, context_lines=2))),
        {"type": "input", "block_id": "line", "label": plain(f"Add to {suggestion.place}"), "element": field},
        context(plain("The words come from the pitches. Your own name for the subject may be better.")),
    ]
    about = json.dumps({"suggestion": suggestion.id})
    return modal(
        "Suggested edit", blocks, callback_id=SUGGESTION_DIALOG, submit=plain("Apply"), private_metadata=about
    )


def whatif_dialog(in_force: PreferenceVersion) -> Block:
    dialog = preferences_dialog(in_force.text, in_force.id)
    note = context(plain("Edit the text, and see which stored pitches would flip. Nothing is saved."))
    return dialog | {
        "callback_id": WHATIF_DIALOG,
        "title": plain("What if"),
        "submit": plain("Replay"),
        "blocks": [note, *dialog["blocks"]],
    }


def whatif_message(proposal_id: int, before: str, after: str, result: WhatIf) -> Message:
    blocks = [header("What if your preferences changed"), context(plain(_difference(before, after), 1500))]
    blocks += [section(plain(result.summary)), *map(_flip_line, result.flips[:LINES])]
    if len(result.flips) > LINES:
        rest = len(result.flips) - LINES
        blocks.append(context(formatted(f"And {rest} more. `greenroom whatif FILE` lists them all.")))
    if before.strip() != after.strip():
        apply = _tap(TapKind.WHATIF, Step.APPLY, proposal_id)
        blocks.append(actions(button("Apply this edit", apply, confirm="New pitches will be judged by it.")))
    return Message(f"What if: {result.summary}", blocks)


def _flip_line(flip: Flip) -> Block:
    case, warning = flip.pitch.case, "⚠️ " if flip.loses_a_guest else ""
    change = (
        f"{warning}{flip.before} → *{flip.after}* · {flip.hosts_answer} · {escaped(flip.after.reason, 120)}"
    )
    return section(formatted(f"{headline(case)}\n{change}"), open_button(case))


def _difference(before: str, after: str, context_lines: int = 0) -> str:
    lines = difflib.unified_diff(before.strip().splitlines(), after.strip().splitlines(), n=context_lines)
    labels = {"+": "Added: ", "-": "Removed: ", " ": ""}
    shown = [labels[line[0]] + line[1:] for line in list(lines)[2:] if line[0] in labels and line[1:].strip()]
    return "\n".join(shown) or "The text is the same."


def _tap(action: TapKind, step: Step, number: int) -> Tap:
    return Tap(action, f"{step}:{number}")
