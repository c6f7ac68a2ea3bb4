"""`forget`."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

import typer

from greenroom.base.wording import counted
from greenroom.cli.backing_up import backup_folder
from greenroom.cli.terminal import is_interactive, open_parts, person, say
from greenroom.ledger.upkeep.copying import compact
from greenroom.show.folder import GUESTS, PREFERENCES
from greenroom.upkeep.forgetting import Erased, Traces, erase, find_traces
from greenroom.wiring.forgetting import bring_slack_up_to_date
from greenroom.wiring.parts import Parts

_TABLES = {
    "old_decisions": "Imported decisions about other senders",
    "episodes": "The episodes from your feed",
    "preference_versions": "The history of your preferences",
}
_LISTED = 30


def forget(address: str, *, with_mentions: bool, ask: bool) -> bool:
    """False if something that could have been erased is still there."""
    parts = open_parts()
    traces = find_traces(parts.ledger, parts.policy, address, with_mentions=with_mentions)
    steps = {"erase": traces.own_cases, "strike them from": traces.shared_cases}
    plan = " and ".join(f"{step} {_cases(case_ids)}" for step, case_ids in steps.items() if case_ids)
    if plan and ask and is_interactive():
        typer.confirm(f"{plan.capitalize()}, for good?", abort=True)
    erased = erase(parts.ledger, parts.policy, traces, person())
    parts.forgotten.add(parts.ledger, traces, with_mentions=with_mentions)
    unfinished = list(_finish(parts, erased))

    if traces.own_cases:
        say(
            f"Erased {counted(erased.mails, 'mail')}, with all that was made of it: {_cases(traces.own_cases)}."
        )
        say("No reply to them is waiting, and none can be sent.")
    elif erased.mails:
        say(f"Erased {counted(erased.mails, 'mail')} of theirs.")
    else:
        say(f"No mail from {traces.address} is stored.")
    if traces.shared_cases:
        say(f"They are struck from what is someone else's, and goes on: {_cases(traces.shared_cases)}.")
    if erased.old_decisions:
        say(f"Erased {counted(erased.old_decisions, 'imported decision')} about them.")
    for line in unfinished:
        say(f"Not finished: {line}", "yellow")
    if remains := list(_remains(parts, traces, erased)):
        say("What remains:", "bold")
        for line in remains:
            say(f"- {line}")
    return not unfinished


def _finish(parts: Parts, erased: Erased) -> Iterator[str]:
    """Erases outside the ledger's rows, and says what it could not."""
    # The folder may have moved since a reply was written.
    outbox = parts.settings.data_folder / "outbox"
    for path in {*erased.files, *(outbox / each.name for each in erased.files)}:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            yield f"{path} cannot be deleted ({error.strerror}); delete it yourself."
    if not bring_slack_up_to_date(parts):
        yield "Slack may still show them. `greenroom run` sees to that as soon as Slack can be reached."
    if not compact(parts.ledger):
        yield "The database's files may still hold deleted text; stop Greenroom and run this again."


def _remains(parts: Parts, traces: Traces, erased: Erased) -> Iterator[str]:
    with parts.ledger.read() as books:
        holding = books.erasure.holding(traces.texts)
    if named_in := traces.named_in_mail:
        yield (
            f"Other senders' mail names them or their guest: {_cases(named_in)}. "
            "--mentions strikes them from mail that has their address. A name alone may be someone else's."
        )
    if traces.shared_cases:
        yield "Any words of theirs that others quoted, and replies to others that were written to files."
    if erased.had_times:
        yield "Their times in your calendar, until `greenroom run` removes them. No cancellation is sent."
    if erased.still_blocked:
        yield "Their address, on your list of blocked senders. To remove it, unblock it and run this again."
    for table, found in holding.items():
        if None in found and table != "contacts":
            yield f"{_TABLES.get(table, f'The table {table}')}, where they or their guest are named."
    for name in (PREFERENCES, GUESTS):
        if _names_them(parts.settings.home / name, traces):
            yield f"{name} names them or their guest. It is yours, so edit it yourself."
    if not (traces.own_cases or traces.shared_cases):
        return
    yield "Times, scores, verdicts and costs without text, and hashes of their address and mail."
    if backups := list(backup_folder(parts).glob("*.db")):
        yield f"{counted(len(backups), 'backup')} in {backup_folder(parts)}. Restoring one erases them again."
    if parts.ledger.is_sqlite:
        for damaged in Path(str(parts.ledger.engine.url.database)).parent.glob("damaged-*.db"):
            yield f"{damaged}, which `restore` put aside. Delete it yourself."
    else:
        yield "PostgreSQL's own log, replicas and backups, until they expire."
    model = ", what your model's provider keeps" if parts.settings.uses_a_model else ""
    stripe = ", Stripe" if parts.settings.stripe_api_key else ""
    yield f"Beyond Greenroom's reach: your mailbox and its Sent folder{model}{stripe}, exports and copies."


def _names_them(path: Path, traces: Traces) -> bool:
    with suppress(OSError):
        content = path.read_text(encoding="utf-8", errors="replace").casefold()
        return any(text.casefold() in content for text in traces.texts)
    return False


def _cases(case_ids: Collection[int]) -> str:
    more = f" and {len(case_ids) - _LISTED} more" if len(case_ids) > _LISTED else ""
    return f"case {', '.join(map(str, sorted(case_ids)[:_LISTED]))}{more}"
