"""What past mail teaches, its threads, and the backtest."""

import json
from collections.abc import Sequence

from greenroom.cases.presenting.precedents import Precedent
from greenroom.domain.records.past_mail import ImportedThread
from greenroom.domain.records.suggestions import MAX_LINE
from greenroom.domain.times.hours import Hours
from greenroom.history.backtest import NO_PROOF, Backtest
from greenroom.history.lessons import Lessons, OfferedLine
from greenroom.history.summary import Summary, why
from greenroom.slack.taps import Tap
from greenroom.slack.views.blocks import DIVIDER, Block, button, clip, context, header, modal, plain, section
from greenroom_agents.contracts import Kind, Outcome, PastPitch

OFFERED_LINE, WANTED = "offered-line", "wanted"
"""Old messages keep their buttons, so these values never change."""
_EXAMPLES = 3
_LISTED = 15


def lessons_blocks(summary: Summary, lessons: Lessons) -> list[Block]:
    verdicts = [f"Verdicts of yours on cases that count too: {lessons.verdicts}."] if lessons.verdicts else []
    blocks = [
        header("What your past mail has taught"),
        section(plain("\n".join([*summary.lines(), *verdicts]))),
    ]
    if lessons.regulars:
        records = (
            f"{each.sender}: {each.outcomes[Outcome.INVITED]} of {each.outcomes.total()} invited"
            for each in lessons.regulars
        )
        blocks.append(context(plain(f"Who pitches most. {' · '.join(records)}")))
    for line in lessons.lines:
        offer = section(plain(f"For {line.place}: {line.text}"), button("Add…", _tap(line)))
        blocks += [offer, context(plain(f"{line.grounds}\n{_listed(line.pitches[:_EXAMPLES])}"))]
    if lessons.overlooked:
        listed = "\n".join(f"• {Precedent.of(each)}, from {each.sender}" for each in lessons.overlooked)
        blocks += [section(plain("Like guests you invited, and never answered:")), context(plain(listed))]
    return blocks


def line_dialog(text: str, *, wanted: bool) -> Block:
    field = {"type": "plain_text_input", "action_id": "line", "initial_value": text, "max_length": MAX_LINE}
    label = plain(f"Add to the topics you {'want' if wanted else 'do not want'}")
    blocks = [
        {"type": "input", "block_id": "line", "label": label, "element": field},
        context(plain("The words come from the pitches. Your own name for the subject may be better.")),
    ]
    about = json.dumps({"wanted": wanted})
    return modal("Add a line", blocks, callback_id=OFFERED_LINE, submit=plain("Add"), private_metadata=about)


def threads_blocks(threads: Sequence[ImportedThread], hours: Hours) -> list[Block]:
    latest = [each for each in reversed(threads) if each.kind is Kind.PITCH][:_LISTED]
    lines = [
        f"{each.id} · {hours.day(each.at)} · {each.guest_name or each.sender}: “{clip(each.subject, 80)}” · "
        f"{each.outcome} ({why(each)})"
        for each in latest
    ]
    blocks = [section(plain(Summary.of(threads).headline)), *(context(plain(each)) for each in lines)]
    more = "These are the latest; `greenroom history list` has all. To mend one: /greenroom history correct ID OUTCOME"
    return [*blocks, context(plain(more))] if lines else blocks


def backtest_blocks(result: Backtest, lost: Sequence[PastPitch] = ()) -> list[Block]:
    blocks = [header("Backtest on your past mail"), section(plain("\n".join(result.lines())))]
    if lost:
        rest = f"\nAnd {len(lost) - _LISTED} more." if len(lost) > _LISTED else ""
        blocks.append(section(plain(_listed(lost[:_LISTED]) + rest)))
    return [*blocks, context(plain(NO_PROOF))]


def backtest_beside_report(result: Backtest | None) -> list[Block]:
    return [DIVIDER, *backtest_blocks(result)] if result else []


def _listed(pitches: Sequence[PastPitch]) -> str:
    return "\n".join(f"• {Precedent.of(each)}" for each in pitches)


def _tap(line: OfferedLine) -> Tap:
    return Tap(OFFERED_LINE, f"{WANTED if line.wanted else 'unwanted'}:{line.text.replace('|', ' ')[:200]}")
