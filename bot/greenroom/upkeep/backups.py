"""Backups. The file is a SQLite ledger that is made safe before it gets its name, however it is put back."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from greenroom.autonomy.modes import set_paused, switch_mode
from greenroom.cases.changes import amend, ask_a_person, quarantine, void_approval
from greenroom.domain.approval import Actor
from greenroom.domain.errors import UserError
from greenroom.domain.lifecycle import DECIDABLE, PENDING, State
from greenroom.domain.mode import Mode
from greenroom.domain.policy import Policy
from greenroom.ledger.books import Books, Ledger
from greenroom.ledger.copying import copy_file, copy_ledger, is_a_ledger
from greenroom.monitoring.presence import running_processes
from greenroom.runtime.notices import clear_notice, raise_notice

_TOPIC = "restored"
_MAY_BE_ANSWERED = "Restored from a backup, and perhaps answered since. Check your Sent folder first."
# More calendar messages than one recording will have had since any backup.
_SEQUENCE_LEAP = 100


def back_up(ledger: Ledger, policy: Policy, actor: Actor, path: Path) -> int:
    """Returns the number of cases in it."""
    if path.exists():
        raise UserError(f"{path} exists already; give a new name.")
    with _scratch_file(path.parent) as scratch:
        with closing(Ledger(f"sqlite:///{scratch}", ledger.clock)) as copy:
            copy_ledger(ledger, copy)
            cases = _disarm(copy, policy, actor)
        scratch.chmod(0o600)
        scratch.rename(path)
    return cases


def restore(
    ledger: Ledger, policy: Policy, actor: Actor, path: Path, *, replace: bool, lease_seconds: float
) -> int:
    """Returns the number of cases restored. The file is left as it is."""
    if not (path.is_file() and is_a_ledger(path)):
        raise UserError(f"{path} is not a Greenroom backup; give a file that `greenroom backup` wrote.")
    with ledger.read() as books:
        if running_processes(books, lease_seconds):
            raise UserError(
                f"Greenroom is running on this database; stop it first. "
                f"If it was killed, wait {lease_seconds:g} seconds."
            )
        if not replace and (present := sum(books.cases.count_by_state().values())):
            raise UserError(
                f"This database holds cases ({present}), which would be lost; to go on, add --replace."
            )
    with _scratch_file(None) as scratch:
        copy_file(path, scratch)
        # Opening migrates an older backup. It is disarmed again, in case somebody has run it.
        with closing(Ledger(f"sqlite:///{scratch}", ledger.clock)) as copy:
            cases = _disarm(copy, policy, actor)
            copy_ledger(copy, ledger)
    return cases


def clear_restored_notice(books: Books) -> None:
    if not books.controls.paused:
        clear_notice(books, _TOPIC)


def _disarm(copy: Ledger, policy: Policy, actor: Actor) -> int:
    """Pausing alone would only delay the second sending of what went out after the backup was taken."""
    with copy.write() as books:
        set_paused(books, True, actor)
        # The mailbox will deliver later mail again, and auto mode would decline it again.
        if books.controls.mode is Mode.AUTO:
            switch_mode(books, policy, Mode.REVIEW, actor)
        _withdraw_approvals(books)
        _outrun_calendar_messages(books)
        books.alerts.drop_processes(books.alerts.processes())
        text = (
            f"This is a backup from {policy.hours.spell(books.now)}, so it is paused and out of auto mode. "
            "Replies that were waiting need a fresh verdict: check your Sent folder, since they may have left. "
            "Recordings and holds made since then count as busy only if they are in your calendar: check it. "
            "Repeat any `forget` since then, and resume."
        )
        raise_notice(books, _TOPIC, text)
        return sum(books.cases.count_by_state().values())


def _withdraw_approvals(books: Books) -> None:
    """A reply that was `sending` needs nothing: it becomes unconfirmed, as after a crash."""
    for case in books.cases.in_states(DECIDABLE | PENDING | {State.REFUNDING}):
        approval = books.approvals.get(case.approval_id)
        if case.state is State.REFUNDING:
            # Stripe would not refund twice, but its answer would release the confirmation again.
            note = f"{_MAY_BE_ANSWERED} Look in Stripe too: the refund was under way."
            quarantine(books, void_approval(books, case, "restored"), note)
        elif approval and approval.draft_hash and not approval.in_shadow:
            ask_a_person(books, case, "restored", note=_MAY_BE_ANSWERED)
        elif case.state in DECIDABLE:
            # A reaction that was given after the backup still stands on the card, and must not count again.
            note = case.note if _MAY_BE_ANSWERED in case.note else f"{_MAY_BE_ANSWERED} {case.note}".strip()
            amend(books, case, version=case.version + 1, note=note)


def _outrun_calendar_messages(books: Books) -> None:
    """A guest's calendar ignores a move or a cancellation whose number is lower than one it has had."""
    for case_id in books.history.holding_times():
        case = books.cases.get(case_id)
        booking = case.booking.changed(sequence=case.booking.sequence + _SEQUENCE_LEAP)
        amend(books, case, booking=booking)


@contextmanager
def _scratch_file(parent: Path | None) -> Iterator[Path]:
    try:
        with tempfile.TemporaryDirectory(prefix=".greenroom-", dir=parent) as folder:
            yield Path(folder) / "ledger.db"
    except OSError as error:
        raise UserError(f"Cannot write in {parent or 'the temporary folder'} ({error.strerror}).") from error
