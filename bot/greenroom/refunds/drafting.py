"""The two answers on a refund's card, and the host's choice of the charge and of ending the subscription."""

from dataclasses import replace

from greenroom.base.errors import UserError
from greenroom.cases.changing.changes import ask_a_person, quarantine, void_approval
from greenroom.cases.changing.people import addressee
from greenroom.domain.cases.approval import Actor, Question, Verdict
from greenroom.domain.cases.case import Case
from greenroom.domain.payments.refunds import RefundPolicy, Validation
from greenroom.domain.policy import Policy
from greenroom.domain.replies.drafts import letter
from greenroom.domain.replies.terms import Terms
from greenroom.ledger.books import Books
from greenroom.refunds.letters import policy_message, refund_message
from greenroom.refunds.settings import RefundSettings
from greenroom.review.verdicts import check_open
from greenroom.show.library import signature_of
from greenroom_agents.contracts import Frozen

_NOT_MADE = "refund-not-made"


class Drafted(Frozen):
    confirmation: str | None
    explanation: str


def draft(validation: Validation, policy: RefundPolicy) -> Drafted:
    """Takes the finished check, so that no draft can exist before it."""
    return Drafted(confirmation=refund_message(validation), explanation=policy_message(validation, policy))


def offer_answers(books: Books, policy: Policy, case: Case, validation: Validation, drafted: Drafted) -> None:
    to, show = addressee(books, case), signature_of(books, policy)
    alone = validation.cancellation(with_refund=False)
    explaining = letter(to, show, drafted.explanation)
    drafts = {
        Verdict.DECLINE: replace(explaining, terms=Terms(subscription=alone)) if alone else explaining,
        Verdict.ASK: letter(to, show, ""),
    }
    if drafted.confirmation:
        terms = Terms(refund=validation.refund, subscription=validation.cancellation(with_refund=True))
        drafts[Verdict.APPROVE] = replace(letter(to, show, drafted.confirmation), terms=terms)
    books.drafts.withdraw_all(case.id)
    books.drafts.offer(case.id, drafts)


def redraft_answers(books: Books, policy: Policy, case: Case, validation: Validation) -> None:
    offer_answers(books, policy, case, validation, draft(validation, policy.of(RefundSettings).refund_policy))


def set_aside(books: Books, policy: Policy, case: Case, reason: str) -> None:
    """Leaves no draft that promises money. A retry looks the account up afresh."""
    if case.validation and case.validation.cancelled:
        reason += " Their subscription is cancelled."
    books.drafts.withdraw_all(case.id)
    books.drafts.offer(
        case.id, {Verdict.ASK: letter(addressee(books, case), signature_of(books, policy), "")}
    )
    quarantine(books, replace(void_approval(books, case, "refund-failed"), validation=None), reason)


def note_failure(books: Books, case: Case, why: Exception) -> None:
    books.audit.record(case.id, _NOT_MADE, why=str(why))


def last_failure(books: Books, case: Case) -> str:
    """New mail has the case checked again, and its new card must still tell of this."""
    failures = [each.detail["why"] for each in books.audit.of_case(case.id) if each.name == _NOT_MADE]
    return f"The last refund that you approved was not made. {failures[-1]}" if failures else ""


def choose_cancelling(
    books: Books, policy: Policy, case_id: int, actor: Actor, *, cancels: bool, version: int | None = None
) -> Case:
    """Both texts are written anew, and need a verdict."""
    case = books.cases.get(case_id)
    check_open(books, policy, case, version)
    if case.question is not Question.REFUND or not (case.validation and case.validation.may_cancel):
        raise UserError(f"Case {case.id} has no one subscription that its answer could cancel; use Stripe.")
    validation = case.validation.model_copy(update={"cancels": cancels})
    redraft_answers(books, policy, case, validation)
    event = "will-cancel-subscription" if cancels else "will-keep-subscription"
    return ask_a_person(books, case, event, actor, validation=validation)


def choose_charge(
    books: Books, policy: Policy, case_id: int, actor: Actor, *, version: int | None = None
) -> Case:
    """The host says that the charge on the card is the one that they want back. It still needs a verdict."""
    case = books.cases.get(case_id)
    check_open(books, policy, case, version)
    if case.question is not Question.REFUND or not (case.validation and case.validation.if_meant):
        raise UserError(
            f"Case {case.id} has no refund that waits for your choice; see `greenroom show {case.id}`."
        )
    chosen = {"cancels": case.validation.cancels, "cancelled": case.validation.cancelled}
    validation = case.validation.if_meant.model_copy(update=chosen)
    redraft_answers(books, policy, case, validation)
    return ask_a_person(books, case, "charge-chosen", actor, validation=validation)
