"""`demo`: the pipeline of `run`, on a sample inbox in a scratch folder."""

import logging
import shutil
import tempfile
import threading
from pathlib import Path
from typing import Any

from greenroom.autonomy.modes import switch_mode
from greenroom.base.wording import counted
from greenroom.cases.dossier import Dossier, read_dossier
from greenroom.cli.listing import list_cases
from greenroom.cli.running import ingest, work_until_idle
from greenroom.cli.showing import print_case
from greenroom.cli.terminal import is_interactive, person, say, start_logging
from greenroom.domain.cases.approval import Verdict
from greenroom.domain.cases.lifecycle import State
from greenroom.domain.mode import Mode
from greenroom.review import verdicts
from greenroom.show.folder import GUESTS, PREFERENCES
from greenroom.wiring.features import Settings
from greenroom.wiring.parts import Parts

SAMPLE = Path(__file__).parents[1] / "sample"
_KEYS = {"a": Verdict.APPROVE, "d": Verdict.DECLINE, "t": Verdict.TAKEOVER}


def run_demo() -> None:
    start_logging(logging.WARNING)
    parts = _scratch_show()
    say(
        "Greenroom is triaging the inbox of Under the Pavement, an invented show about how cities work.",
        "bold",
    )
    say("It runs in auto mode, on this machine. The first run downloads a small embedding model.\n")
    with parts.ledger.write() as books:
        switch_mode(books, parts.policy, Mode.AUTO, person())
    ingest(parts, [SAMPLE / "inbox.jsonl"])
    work_until_idle(parts, threading.Event())
    if is_interactive():
        list_cases(parts, [], as_json=False)
    _review(parts)
    work_until_idle(parts, threading.Event())
    list_cases(parts, [], as_json=False)
    _summarise(parts)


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


def _review(parts: Parts) -> None:
    with parts.ledger.read() as books:
        waiting = [read_dossier(books, case) for case in books.cases.in_states({State.AWAITING_REVIEW})]
    say(
        f"Waiting for you: {counted(len(waiting), 'card')}, best first. With Slack set up, they wait there.\n",
        "bold",
    )
    for dossier in waiting if is_interactive() else waiting[:1]:
        print_case(dossier, parts.policy.hours)
        key = _ask(dossier) if is_interactive() else "q"
        if key == "q":
            return
        if key in _KEYS:
            with parts.ledger.write() as books:
                verdicts.decide(
                    books, parts.policy, dossier.case.id, _KEYS[key], person(), version=dossier.case.version
                )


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


def _summarise(parts: Parts) -> None:
    with parts.ledger.read() as books:
        cases = books.cases.summaries()
        replies = [reply for case in cases for reply in books.outbox.of_case(case.id) if reply.written_to]
        counts = books.cases.count_by_state()
        degraded = any(
            case.assessment and case.assessment.scores.degraded for case in books.cases.in_states(list(State))
        )
    automatic = sum(reply.automatic for reply in replies)
    say("Summary", "bold")
    say(f"{counted(len(cases), 'case')}: {', '.join(f'{count} {state}' for state, count in counts.items())}.")
    say(f"Replies: {automatic} automatic, {len(replies) - automatic} approved by you.")
    say(f"They were written, not sent, to {parts.settings.data_folder / 'outbox'}")
    if degraded:
        say(
            "The embedding model could not be loaded, so every pitch went to you. Run `greenroom doctor`.",
            "yellow",
        )
    example = replies[0].case_id if replies else 1
    say(f"\nLook closer:  GREENROOM_HOME={parts.settings.home} greenroom show {example}")
    say("Set up your own show:  greenroom init")
