"""`decide`, and the other commands that change one case."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime

from greenroom.actions.context import Context
from greenroom.actions.viewing import view
from greenroom.base.errors import UserError
from greenroom.base.saved_text import clean_text
from greenroom.cases.dossier import read_dossier, read_progress
from greenroom.cases.evidence import other_questions_of
from greenroom.cases.status import status_of
from greenroom.cases.viewings import note_shown, outdated_viewing
from greenroom.cli.showing import print_case, print_draft, print_what_waits
from greenroom.cli.terminal import open_parts, person, say
from greenroom.conversations import host_questions
from greenroom.domain.cases.approval import Verdict
from greenroom.domain.cases.case import Case
from greenroom.domain.cases.lifecycle import DECIDABLE, State
from greenroom.domain.policy import Policy
from greenroom.ledger.books import Books
from greenroom.refunds.drafting import choose_cancelling
from greenroom.review import recovery, verdicts
from greenroom.triage import desks
from greenroom.wiring.parts import Parts
from greenroom_agents.contracts import Kind


def decide(case_id: int, choice: str, text: str | None, to: str | None) -> None:
    parts = open_parts()
    with parts.ledger.write() as books:
        before = read_dossier(books, books.cases.get(case_id))
        seen = outdated_viewing(books, before, person()) if before.case.state in DECIDABLE else None
        if seen:
            case = before.case
            note_shown(books, before, person(), parts.policy.hours)
        elif choice == "was-sent":
            case = recovery.confirm_sent(books, case_id, person())
        else:
            case = _give_verdict(books, parts.policy, case_id, Verdict(choice), text, to)
        progress = read_progress(books, case)
    if seen:
        say(f"When you looked: {seen.summary}", "yellow")
        print_case(before, parts.policy.hours)
        raise UserError(
            f"Case {case.id} has changed since you saw it, so nothing was done. Decide again if this is right."
        )
    if case.state is State.AWAITING_REVIEW:
        drafts = view(Context(parts, person()), case.id).drafts
        print_draft("The new text", drafts.get(Verdict(choice)) or drafts[Verdict.DECLINE])
        raise UserError(case.note)
    for line in other_questions_of(before):
        say(f"Also on this case: {line}", "yellow")
    if progress.outgoing and case.due_at:
        print_draft("Approved", progress.outgoing.draft)
    say(f"Case {case.id}: {status_of(progress, parts.policy.hours)}")
    if case.due_at:
        say(f"`greenroom run` carries it out. Until then, `greenroom undo {case.id}` takes it back.", "dim")


def pick_time(case_id: int, when: str | None) -> None:
    parts = open_parts()
    if when is None:
        _put_question(
            parts, lambda books: host_questions.propose_other_times(books, parts.policy, case_id, person())
        )
        return
    try:
        start = datetime.fromisoformat(when if ":" in when else "")
    except ValueError:
        raise UserError(f"“{when}” is not a day with a time; write it like 2027-01-12T10:00.") from None
    start = start.replace(tzinfo=start.tzinfo or parts.policy.hours.zone).astimezone(UTC)
    _put_question(
        parts, lambda books: host_questions.pick_time(books, parts.policy, case_id, start, person())
    )


def cancel(case_id: int) -> None:
    parts = open_parts()
    _put_question(
        parts, lambda books: host_questions.propose_cancelling(books, parts.policy, case_id, person())
    )


def choose_subscription(case_id: int, *, cancels: bool) -> None:
    parts = open_parts()
    _put_question(
        parts, lambda books: choose_cancelling(books, parts.policy, case_id, person(), cancels=cancels)
    )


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
    say(recovery.retry(parts.ledger, parts.policy, parts.reader.read, case_id, person()))


def _put_question(parts: Parts, ask: Callable[[Books], Case]) -> None:
    with parts.ledger.write() as books:
        case = ask(books)
    print_what_waits(view(Context(parts, person()), case.id), parts.policy.hours)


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
