"""`decide`, and the other commands that change one case."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime

from greenroom.booking import scheduling
from greenroom.cases.dossier import read_dossier, read_progress
from greenroom.cases.status import status_of
from greenroom.cli.showing import print_case, print_draft
from greenroom.cli.terminal import open_parts, person, say
from greenroom.domain.approval import Verdict
from greenroom.domain.case import Case
from greenroom.domain.errors import UserError
from greenroom.domain.lifecycle import State
from greenroom.domain.policy import Policy
from greenroom.domain.saved_text import clean_text
from greenroom.ledger.books import Books
from greenroom.review import recovery, verdicts
from greenroom.triage import desks
from greenroom.wiring.parts import Parts
from greenroom_agents.contracts import Kind


def decide(case_id: int, choice: str, text: str | None, to: str | None) -> None:
    parts = open_parts()
    with parts.ledger.write() as books:
        if choice == "was-sent":
            case = recovery.confirm_sent(books, case_id, person())
        else:
            case = _give_verdict(books, parts.policy, case_id, Verdict(choice), text, to)
        progress, drafts = read_progress(books, case), books.drafts.current(case.id)
    if case.state is State.AWAITING_REVIEW:
        print_draft("The new text", drafts.get(Verdict(choice)) or drafts[Verdict.DECLINE])
        raise UserError(case.note)
    if progress.outgoing and case.due_at:
        print_draft("Approved", progress.outgoing.draft)
    say(f"Case {case.id}: {status_of(progress, parts.policy.hours)}")
    if case.due_at:
        say(f"`greenroom run` carries it out. Until then, `greenroom undo {case.id}` takes it back.", "dim")


def pick_time(case_id: int, when: str) -> None:
    parts = open_parts()
    try:
        start = datetime.fromisoformat(when if ":" in when else "")
    except ValueError:
        raise UserError(f"“{when}” is not a day with a time; write it like 2027-01-12T10:00.") from None
    start = start.replace(tzinfo=start.tzinfo or parts.policy.hours.zone).astimezone(UTC)
    _put_question(parts, lambda books: scheduling.pick_time(books, parts.policy, case_id, start, person()))


def cancel(case_id: int) -> None:
    parts = open_parts()
    _put_question(parts, lambda books: scheduling.propose_cancelling(books, parts.policy, case_id, person()))


def resort(case_id: int, kind: str) -> None:
    with open_parts().ledger.write() as books:
        answer = desks.resort(books, case_id, Kind(kind), person())
    say(answer)


def undo(case_id: int) -> None:
    parts = open_parts()
    with parts.ledger.write() as books:
        verdicts.undo(books, parts.policy, case_id, person())
    say(f"Undone. Case {case_id} waits for a verdict again.")


def retry(case_id: int) -> None:
    parts = open_parts()
    say(recovery.retry(parts.ledger, parts.reader.read, case_id, person()))


def _put_question(parts: Parts, ask: Callable[[Books], Case]) -> None:
    with parts.ledger.write() as books:
        dossier = read_dossier(books, ask(books))
    print_case(dossier, parts.policy.hours)
    say(f"Nothing is sent until `greenroom decide {dossier.case.id} approve`.")


def _give_verdict(
    books: Books, policy: Policy, case_id: int, verdict: Verdict, text: str | None, to: str | None
) -> Case:
    if text is None and verdict is Verdict.ASK:
        raise UserError("`ask` sends your own words, so give them with --text.")
    if text is None and to is None:
        return verdicts.decide(books, policy, case_id, verdict, person())
    case = books.cases.get(case_id)
    verdicts.check_open(books, policy, case, None)
    draft = books.drafts.current(case_id).get(verdict)
    if draft is None:
        raise UserError(f"`{verdict}` sends no reply for case {case_id}, so it takes no --text or --to.")
    body = draft.body if text is None else clean_text(text).strip()
    written = replace(draft, recipient=(to or draft.recipient).strip().lower(), body=body)
    if verdict is not Verdict.ASK:
        verdicts.edit(books, policy, case_id, {verdict: written}, person(), version=case.version)
    return verdicts.decide(books, policy, case_id, verdict, person(), written=written)
