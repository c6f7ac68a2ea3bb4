"""The billing desk: enrich, validate, draft, and, once a person has approved, execute."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime

from greenroom.cases.changes import move, quarantine, void_approval
from greenroom.cases.people import addressee
from greenroom.cases.threads import correspondence, last_from_sender
from greenroom.domain.accounts import Accounts
from greenroom.domain.approval import Draft, Question, Verdict
from greenroom.domain.case import Case
from greenroom.domain.drafts import Addressee, letter
from greenroom.domain.lifecycle import State
from greenroom.domain.mode import Mode
from greenroom.domain.policy import Policy
from greenroom.domain.refund_letters import policy_message, refund_message
from greenroom.domain.refunds import RefundPolicy, Validation, validate
from greenroom.domain.sending import Cleared
from greenroom.domain.terms import Terms
from greenroom.judging.handoffs import StoredSteps, log_handoff
from greenroom.ledger.books import Books, Ledger
from greenroom.ledger.tasks import Lease, TaskKind
from greenroom.refunds.billing_port import Billing, RefundRefused
from greenroom.runtime.notices import outage_over
from greenroom.sending.clearance import RECHECK, clear
from greenroom.sending.delivery import LastLook
from greenroom.show.library import signature_of
from greenroom_agents.contracts import Frozen, Show
from greenroom_agents.errors import Outage


class Drafted(Frozen):
    confirmation: str | None
    explanation: str


class Executed(Frozen):
    refund_id: str


def draft(validation: Validation, policy: RefundPolicy) -> Drafted:
    """Takes the finished check, so that no draft can exist before it."""
    return Drafted(confirmation=refund_message(validation), explanation=policy_message(validation, policy))


@dataclass(frozen=True)
class BillingDesk:
    ledger: Ledger
    billing: Billing | None
    policy: Policy
    last_looks: Sequence[LastLook]

    def prepare(self, lease: Lease) -> datetime | None:
        with self.ledger.read() as books:
            case = books.cases.get(int(lease.key))
            mails = books.mails.of_case(case.id)
        if case.state is not State.RECEIVED or case.question is not Question.REFUND:
            return None
        # Whoever else has written, the account is that of the one who asked.
        mail_id, mail, asked_at = last_from_sender(case, mails)
        rules = self.policy.refunds
        # An account changes, so a case that comes round again is looked up again.
        steps = StoredSteps(self.ledger, lease, case.id, mail_id, since=case.updated_at)
        accounts = steps.run(
            "enrich", {"sender": mail.sender}, Accounts, lambda _: self._look_up(mail.sender)
        )
        given = {"accounts": accounts, "policy": {name: str(value) for name, value in asdict(rules).items()}}
        # By the day they asked, so that our delay cannot put them past the limit.
        validation = steps.run(
            "validate", given, Validation, lambda _: validate(accounts, mail, rules, asked_at)
        )
        drafted = steps.run("draft", {"validation": validation}, Drafted, lambda _: draft(validation, rules))

        with self.ledger.write(lease) as books:
            outage_over(books, "stripe")
            if books.cases.get(case.id) != case or books.mails.has_unread(case.id):
                # With unread mail, triage has the case again, and hands it back when it is done.
                return None if books.mails.has_unread(case.id) else books.now
            books.drafts.withdraw_all(case.id)
            books.drafts.offer(
                case.id,
                _letters(addressee(books, case), signature_of(books, self.policy), validation, drafted),
            )
            changes = {"validation": validation, "note": case.note, "card_number": case.card_number + 1}
            move(
                books,
                case,
                State.AWAITING_REVIEW,
                "checked",
                None,
                {"outcome": validation.outcome},
                **changes,
            )
        return None

    def execute(self, lease: Lease) -> datetime | None:
        """The refund. Only when it is made does the confirmation become something that can be sent."""
        with self.ledger.write(lease) as books:
            case = books.cases.get(int(lease.key))
            cleared = clear(books, self.policy, case, lease.kind)
        if isinstance(cleared, Cleared):
            for look in self.last_looks:
                look(case, cleared.approval)
        elif case.state is not State.REFUNDING:
            return cleared

        with self.ledger.write(lease) as books:
            case = books.cases.get(case.id)
            if case.state is not State.REFUNDING:
                latest = clear(books, self.policy, case, lease.kind)
                if latest != cleared:
                    return books.now
                case = move(books, case, State.REFUNDING, "refunding", detail={"approval": case.approval_id})
            elif books.controls.paused or books.controls.mode is Mode.SHADOW:
                return books.now + RECHECK
            outgoing = books.outbox.for_approval(case.approval_id)
            wrote_again = books.mails.has_unread(case.id)
        assert outgoing and outgoing.terms and outgoing.terms.refund
        refund = outgoing.terms.refund
        if self.billing is None:
            raise Outage("stripe", "An approved refund is waiting for STRIPE_API_KEY; set it again.")
        # The reply's Message-ID is random and belongs to this one approval.
        key, started = outgoing.message_id.strip("<>"), time.perf_counter()
        try:
            if wrote_again and not self.billing.find_refund(refund, key):
                raise RefundRefused("They wrote again while it was waiting for Stripe.")
            executed = Executed(refund_id=self.billing.refund(refund, key))
        except RefundRefused as refusal:
            with self.ledger.write(lease) as books:
                self._set_aside(books, books.cases.get(case.id), f"Nothing was refunded or sent. {refusal}")
            return None
        seconds = time.perf_counter() - started

        with self.ledger.write(lease) as books:
            outage_over(books, "stripe")
            case = books.cases.get(case.id)
            mail_id, _ = correspondence(books.mails.of_case(case.id))[-1]
            books.handoffs.add(case.id, mail_id, "execute", {"refund": refund}, executed, seconds)
            log_handoff(case.id, "execute", seconds)
            books.drafts.withdraw_all(case.id)
            books.drafts.offer(case.id, {Verdict.APPROVE: replace(outgoing.draft, terms=None)})
            changes = {
                "question": Question.CONFIRMATION,
                "refund_id": executed.refund_id,
                "due_at": books.now,
            }
            move(books, case, State.DECIDED, "refunded", None, {"refund": executed.refund_id}, **changes)
            books.tasks.request(TaskKind.SEND, case.id, urgent=True)
        return None

    def give_up(self, books: Books, lease: Lease, reason: str) -> None:
        case = books.cases.get(int(lease.key))
        if case.state is State.REFUNDING:
            self._set_aside(
                books, case, f"It is not known whether the refund was made; look in Stripe. {reason}"
            )
        elif case.question is Question.REFUND and case.state in (State.RECEIVED, State.DECIDED):
            self._set_aside(books, case, f"Nothing was refunded or sent. {reason}")

    def _look_up(self, address: str) -> Accounts:
        return self.billing.look_up(address) if self.billing else Accounts(connected=False)

    def _set_aside(self, books: Books, case: Case, reason: str) -> None:
        """Leaves no draft that promises money. A retry looks the account up afresh."""
        books.drafts.withdraw_all(case.id)
        books.drafts.offer(
            case.id, {Verdict.ASK: letter(addressee(books, case), signature_of(books, self.policy), "")}
        )
        quarantine(books, replace(void_approval(books, case, "refund-failed"), validation=None), reason)


def _letters(to: Addressee, show: Show, validation: Validation, drafted: Drafted) -> dict[Verdict, Draft]:
    drafts = {Verdict.DECLINE: letter(to, show, drafted.explanation), Verdict.ASK: letter(to, show, "")}
    if drafted.confirmation:
        confirming = letter(to, show, drafted.confirmation)
        drafts[Verdict.APPROVE] = replace(confirming, terms=Terms(refund=validation.refund))
    return drafts
