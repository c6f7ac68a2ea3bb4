"""Recording an approval together with the work that it allows."""

import uuid
from dataclasses import replace
from datetime import datetime
from email.utils import parseaddr

from greenroom.cases.tasks import CaseTask
from greenroom.domain.cases.approval import Actor, Approval, Draft, Question, Verdict
from greenroom.domain.cases.case import Case
from greenroom.domain.mode import Mode
from greenroom.domain.policy import Policy
from greenroom.domain.replies.sending import Delivery
from greenroom.ledger.books import Books


def grant(
    books: Books,
    case: Case,
    verdict: Verdict,
    actor: Actor,
    draft: Draft | None,
    due_at: datetime,
    policy: Policy,
) -> Approval:
    in_shadow = books.controls.mode is Mode.SHADOW
    draft_hash = draft.hash if draft else None
    approval = Approval(
        verdict, actor, books.now, case.version, draft_hash, in_shadow, question=case.question
    )
    approval = replace(approval, id=books.approvals.add(case.id, approval))
    if draft and not in_shadow:
        books.outbox.add(case.id, approval.id, draft, new_message_id(policy), automatic=not actor.is_person)
        books.tasks.request(executor_of(case, draft), case.id, due_at, urgent=actor.is_person)
    else:
        books.tasks.request(CaseTask.CARRY_OUT, case.id, due_at)
    return approval


def executor_of(case: Case, draft: Draft) -> CaseTask:
    """A confirmation is not the mail task's to send until Stripe has done what it says.

    Replies that need the calendar have a kind of their own, so that its outage holds up no others.
    """
    if draft.terms and case.question is Question.REFUND:
        is_cancelled = case.validation is not None and case.validation.cancelled
        if draft.terms.refund or (draft.terms.subscription and not is_cancelled):
            return CaseTask.REFUND
    return CaseTask.SEND_TIMES if draft.times else CaseTask.SEND


def resume_waiting_reply(books: Books, case: Case) -> None:
    outgoing = books.outbox.for_approval(case.approval_id)
    if outgoing and outgoing.status is Delivery.WAITING:
        books.tasks.request(executor_of(case, outgoing.draft), case.id, case.due_at)


def new_message_id(policy: Policy) -> str:
    domain = parseaddr(policy.author)[1].rpartition("@")[2]
    return f"<{uuid.uuid4().hex}@{domain if domain.isascii() else 'greenroom.invalid'}>"
