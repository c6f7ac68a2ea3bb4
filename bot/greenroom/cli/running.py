"""`ingest` and `run`."""

import logging
import threading
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import structlog

from greenroom.base.wording import counted
from greenroom.cases.dossier import read_progress
from greenroom.cases.status import status_of
from greenroom.cases.tasks import CaseTask
from greenroom.cli.stopping import stop_on_signal
from greenroom.cli.terminal import err, open_parts, plain, progress_bar, say
from greenroom.domain.cases.lifecycle import PENDING, State
from greenroom.domain.mail import Incoming
from greenroom.inbox.intake import store
from greenroom.ledger.sqlite_file import check_sound
from greenroom.wiring.parts import Parts

log = structlog.get_logger()
_LISTED = 20


def read_mail(parts: Parts, paths: list[Path]) -> Iterator[Incoming]:
    from greenroom.mail.files.sources import read_paths

    return read_paths(
        paths, parts.reader, lambda path: err.print(plain(f"Skipped {path}: not mail."), soft_wrap=True)
    )


def ingest(parts: Parts, paths: list[Path]) -> None:
    tally: Counter[str] = Counter()
    with progress_bar() as bar:
        for incoming in bar.track(read_mail(parts, paths), description="Storing"):
            with parts.ledger.write() as books:
                stored = store(books, incoming, parts.policy)
            tally["known" if not stored.is_new else "refused" if incoming.refusal else "new"] += 1
            if incoming.refusal:
                say(f"Refused {incoming.source} (case {stored.case_id}): {incoming.refusal}")
    extras = {"known": "already stored", "refused": "refused"}
    details = "".join(f", {tally[key]} {label}" for key, label in extras.items() if tally[key])
    say(f"Stored {counted(tally['new'], 'new mail')}{details}.")


def run(until_idle: bool) -> None:
    from greenroom.wiring.service import build_service

    parts = open_parts(logging.WARNING if until_idle else logging.INFO)
    check_sound(parts.ledger.engine, quickly=True)
    parts.library.show()
    with parts.ledger.read() as books:
        mode = books.controls.mode
    parts.policy.check_mode(mode)
    stop = stop_on_signal()
    if until_idle:
        work_until_idle(parts, stop)
        _say_what_is_held(parts)
    else:
        build_service(parts, listening=True).serve(
            stop, lambda: log.info("running", mode=mode, meaning=mode.meaning)
        )


def work_until_idle(parts: Parts, stop: threading.Event) -> None:
    from greenroom.wiring.service import build_service

    with progress_bar() as bar:
        judging, most = bar.add_task("Judging", total=None), 0

        def advance() -> None:
            nonlocal most
            with parts.ledger.read() as books:
                left = books.tasks.count(CaseTask.TRIAGE)
            most = max(most, left)
            bar.update(judging, total=most or None, completed=most - left)

        build_service(parts).run_until_idle(stop, advance if err.is_terminal else lambda: None)


def _say_what_is_held(parts: Parts) -> None:
    with parts.ledger.read() as books:
        mode, counts = books.controls.mode, books.cases.count_by_state()
        problems = [notice for notice in books.notices.standing() if not notice.case_ids]
        troubled = books.cases.in_states({State.QUARANTINED, State.UNCONFIRMED}, _LISTED)
        held = [
            read_progress(books, case)
            for case in [*troubled, *books.cases.in_states(PENDING | {State.REFUNDING}, _LISTED)]
        ]
        leased, paused = books.tasks.count_leased(), books.controls.paused
    say(f"Mode {mode}{', paused' if paused else ''}: {mode.meaning}.")
    say(", ".join(f"{count} {state}" for state, count in counts.items()) or "No cases yet.")
    for progress in held:
        case = progress.case
        say(f"Case {case.id}, {case.title}: {status_of(progress, parts.policy.hours)} {case.note}".strip())
    for notice in problems:
        say(f"Waiting: {notice.text}", "yellow")
    if leased:
        say(
            f"Another process holds {counted(leased, 'task')}. If it has died, they resume when its lease ends."
        )
    if counts.get(State.AWAITING_REVIEW) and parts.slack is None:
        say(
            "See them with `greenroom list`, then `greenroom show ID` and `greenroom decide ID approve|decline`."
        )
