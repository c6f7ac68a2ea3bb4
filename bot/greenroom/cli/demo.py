"""`demo`: the pipeline of `run`, on a sample inbox in a scratch folder."""

import shutil
import tempfile
import threading
from pathlib import Path
from typing import Any

from greenroom.actions import autonomy, listing, review, viewing
from greenroom.actions.context import Context
from greenroom.base.wording import counted
from greenroom.cases.presenting.dossier import Dossier
from greenroom.cli.running import ingest, work_until_idle
from greenroom.cli.terminal import is_interactive, open_context, say, start_logging
from greenroom.cli.views.case import print_case
from greenroom.cli.views.listing import print_lines
from greenroom.domain.cases.approval import Verdict
from greenroom.domain.cases.lifecycle import State
from greenroom.domain.mode import Mode
from greenroom.show.folder import GUESTS, PREFERENCES
from greenroom.wiring.features import Settings
from greenroom.wiring.parts import Parts

SAMPLE = Path(__file__).parents[1] / "sample"
_KEYS = {"a": Verdict.APPROVE, "d": Verdict.DECLINE, "t": Verdict.TAKEOVER}


def run_demo() -> None:
    start_logging("warning")
    parts = _scratch_show()
    context = open_context(parts)
    say(
        "Greenroom is triaging the inbox of Under the Pavement, an invented show about how cities work.",
        "bold",
    )
    say("It runs in auto mode, on this machine. The first run downloads a small embedding model.\n")
    autonomy.switch_mode(context, Mode.AUTO, confirmed=True)
    ingest(parts, [SAMPLE / "inbox.jsonl"])
    work_until_idle(parts, threading.Event())
    if is_interactive():
        print_lines(listing.summaries(context))
    _review(context)
    work_until_idle(parts, threading.Event())
    print_lines(listing.summaries(context))
    _summarise(context, parts.settings)


def _scratch_show() -> Parts:
    """None of the user's settings apply, so the demo cannot reach their Slack, mailbox or database."""
    home = Path(tempfile.mkdtemp(prefix="greenroom-demo-"))
    for name in (PREFERENCES, GUESTS):
        shutil.copyfile(SAMPLE / name, home / name)
    values: dict[str, Any] = {
        "GREENROOM_HOME": home,
        "GREENROOM_FROM": "Imogen Achterberg <imogen@underthepavement.example>",
        "GREENROOM_UNDO_SECONDS": 0,
        "GREENROOM_DECLINE_HOLD_SECONDS": 0,
        "GREENROOM_SPOT_CHECK_RATE": 0,
    }
    return Parts(Settings(**values))


def _review(context: Context) -> None:
    queue = listing.overview(context, len(listing.summaries(context))).queue
    waiting = [viewing.dossier(context, case.id) for case in queue if case.state is State.AWAITING_REVIEW]
    say(
        f"Waiting for you: {counted(len(waiting), 'card')}, best first. With Slack set up, they wait there.\n",
        "bold",
    )
    for dossier in waiting if is_interactive() else waiting[:1]:
        print_case(dossier, context.policy.hours)
        key = _ask(dossier) if is_interactive() else "q"
        if key == "q":
            return
        if key in _KEYS:
            review.decide(context, dossier.case.id, _KEYS[key], version=dossier.case.version)


def _ask(dossier: Dossier) -> str:
    offered = {
        key: dossier.choices[verdict].doing for key, verdict in _KEYS.items() if verdict in dossier.choices
    }
    offered |= {"s": "skip", "q": "quit"}
    while True:
        try:
            typed = (
                input(f"{', '.join(f'[{key}] {doing}' for key, doing in offered.items())}? ").strip().lower()
            )
        except EOFError:
            return "q"
        if (key := typed[:1] or "s") in offered:
            return key


def _summarise(context: Context, settings: Settings) -> None:
    cases = [viewing.dossier(context, each.id).case for each in listing.summaries(context)]
    replies = [
        reply for case in cases for reply in viewing.trail(context, case.id).replies if reply.written_to
    ]
    counts = listing.backlog(context, 1).counts
    automatic = sum(reply.automatic for reply in replies)
    say("Summary", "bold")
    say(f"{counted(len(cases), 'case')}: {', '.join(f'{count} {state}' for state, count in counts.items())}.")
    say(f"Replies: {automatic} automatic, {len(replies) - automatic} approved by you.")
    say(f"They were written, not sent, to {settings.data_folder / 'outbox'}")
    if any(case.assessment and case.assessment.scores.degraded for case in cases):
        say(
            "The embedding model could not be loaded, so every pitch went to you. Run `greenroom doctor`.",
            "yellow",
        )
    example = replies[0].case_id if replies else 1
    say(f"\nLook closer:  GREENROOM_HOME={settings.home} greenroom show {example}")
    say("Set up your own show:  greenroom init")
