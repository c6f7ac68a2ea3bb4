"""Taking a stored case through judgement to its route."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from greenroom.booking.offers import offer_times
from greenroom.booking.scheduling import is_being_scheduled
from greenroom.cases import threads
from greenroom.cases.approvals import resume_waiting_reply
from greenroom.cases.changes import quarantine, void_approval
from greenroom.domain.approval import Question
from greenroom.domain.case import Case, Role
from greenroom.domain.drafts import write_drafts
from greenroom.domain.lifecycle import IN_DOUBT, PENDING, State
from greenroom.domain.mail import Mail
from greenroom.domain.policy import Policy
from greenroom.domain.routing import Route
from greenroom.judging.background import BackgroundReader
from greenroom.judging.budget import Staff
from greenroom.judging.handoffs import StoredSteps
from greenroom.judging.judge import Judge, pitch_input, tells_in
from greenroom.ledger.books import Books, Ledger
from greenroom.ledger.mails import StoredMail
from greenroom.ledger.tasks import Lease
from greenroom.runtime.notices import outage_over
from greenroom.show.library import signature_of
from greenroom.triage import follow_ups
from greenroom.triage.desks import hand_to_desk
from greenroom.triage.pitches import Judged, route_judged
from greenroom_agents import answers
from greenroom_agents.answers.zones import find_zone
from greenroom_agents.contracts import Kind, Sorting

_SHORT_WAIT = timedelta(seconds=0.5)


@dataclass(frozen=True)
class Triage:
    ledger: Ledger
    background: BackgroundReader
    staff: Callable[[], Staff]
    policy: Policy
    read_calendar: Callable[[], None]
    draw: Callable[[], float] = random.random

    def run(self, lease: Lease) -> datetime | None:
        """Reads the mails that joined the case, oldest first, and then judges it if it needs judging."""
        while True:
            with self.ledger.read() as books:
                case = books.cases.get(int(lease.key))
                mails = books.mails.of_case(case.id)
            unread = next((each for each in mails if each.role is Role.UNREAD), None)
            if unread is None:
                return self._judge(lease, case, mails) if case.state is State.RECEIVED else None
            if case.state in IN_DOUBT:
                return None  # Leaving that state asks for triage again.
            self._read_follow_up(lease, case, mails, unread)

    def give_up(self, books: Books, lease: Lease, reason: str) -> None:
        """A person gets the case, with templates to answer it by."""
        case = books.cases.get(int(lease.key))
        for stored in books.mails.of_case(case.id):
            if stored.role is Role.UNREAD and case.state not in IN_DOUBT:
                case = follow_ups.reopen(books, self.policy, case, stored, None)
        if case.state is State.RECEIVED:
            _, mail = threads.correspondence(books.mails.of_case(case.id))[-1]
            if case.question is not Question.PITCH:
                books.drafts.withdraw_all(case.id)
            books.drafts.offer(case.id, write_drafts(mail, signature_of(books, self.policy)))
            case = replace(
                void_approval(books, case, "quarantined"), route=Route.REVIEW, question=Question.PITCH
            )
            quarantine(books, offer_times(books, self.policy, case), f"It could not be judged: {reason}")

    def _read_follow_up(self, lease: Lease, case: Case, mails: list[StoredMail], unread: StoredMail) -> None:
        mail = unread.mail
        assert mail is not None
        if follow_ups.adds_nothing(case, mails, mail, self.policy.hours.zone):
            with self.ledger.write(lease) as books:
                follow_ups.file_nudge(books, books.cases.get(case.id), unread)
            return
        staff = self.staff()
        judge = self._judge_for(lease, case, unread.id, [mail.model_copy(update={"quoted_text": ""})], staff)
        extraction = judge.extract("read-reply") if case.guest_name else None
        is_another_guest = extraction and follow_ups.offers_another_guest(case, mail, extraction, judge.show)
        zone = find_zone(mail.text) or case.booking.guest_zone
        answer = None
        if is_being_scheduled(case, unread.received_at):
            answer = self._read_answer(judge, staff, case, mail, unread.received_at, zone)
            self.read_calendar()
        with self.ledger.write(lease) as books:
            latest = books.cases.get(case.id)
            # "The second one" must be read against the times that the case has now.
            if latest.state in IN_DOUBT or latest.invited_at != case.invited_at:
                return
            if is_another_guest and (answer is None or answer.intent == "unclear"):
                follow_ups.split_off(books, latest, unread)
            else:
                latest = replace(latest, booking=latest.booking.changed(guest_zone=zone))
                note = (
                    f"The mail also offers {extraction.guest_name}."
                    if extraction and is_another_guest
                    else ""
                )
                follow_ups.reopen(books, self.policy, latest, unread, answer, note)

    def _read_answer(
        self, judge: Judge, staff: Staff, case: Case, mail: Mail, received_at: datetime, zone: str | None
    ) -> answers.Answer:
        with self.ledger.read() as books:
            replied_to = books.outbox.with_message_id(mail.references)
        # "The third one" means the third in the mail that they answered, which need not be our latest.
        offers = (
            replied_to.terms.offers if replied_to and replied_to.terms and not case.booking.booked else ()
        )
        question = answers.Question(
            text=mail.text,
            offered=tuple(offer.start for offer in offers) or case.booking.offered,
            host_zone=getattr(self.policy.hours.zone, "key", None) or "UTC",
            guest_zone=zone,
            written_at=received_at,
            booked=case.booking.booked,
        )
        return judge.steps.run(
            "read-answer",
            {"question": question},
            answers.Answer,
            lambda meter: staff.answers.read(question, meter),
        )

    def _judge(self, lease: Lease, case: Case, mails: list[StoredMail]) -> datetime | None:
        said, staff = threads.correspondence(mails), self.staff()
        mail_id, mail = said[-1]
        judge = self._judge_for(lease, case, mail_id, [each for _, each in said], staff)
        is_first_look = case.kind is None and not case.asked_for
        sorting = _settled_sorting(case) or judge.sort()
        extraction = judge.extract() if sorting.kind is Kind.PITCH else None

        with self.ledger.read() as books:
            others = threads.other_cases_of_sender(books, case) if is_first_look else []
        earlier_is_unjudged = any(
            o.id < case.id and o.kind is None and o.state is State.RECEIVED for o in others
        )
        if earlier_is_unjudged and not threads.stands_alone(mail, extraction):
            return books.now + _SHORT_WAIT
        judged = None
        if extraction and not threads.case_continued(mail, sorting.kind, extraction, others):
            findings = judge.weigh(sorting, extraction, self.background.for_case(case).verdicts)
            tells, zone = tells_in(mail, judge.show), find_zone(mail.text)
            judged = Judged(
                mail_id, mail, judge.show, findings, tells, zone, len(said) > 1, staff.over_budget
            )
            self.read_calendar()

        with self.ledger.write(lease) as books:
            latest = books.cases.get(case.id)
            if latest.updated_at != case.updated_at or books.mails.has_unread(case.id):
                return books.now
            outage_over(books, "show files")
            # Asked again, because another worker may have settled the sender's other mail meanwhile.
            others = threads.other_cases_of_sender(books, latest) if is_first_look else []
            if earlier := threads.case_continued(mail, sorting.kind, extraction, others):
                threads.merge(books, latest, earlier)
            elif judged:
                route_judged(books, self.policy, latest, judged, self.draw())
            elif extraction:
                return books.now
            else:
                hand_to_desk(books, latest, mail_id, mail, sorting, judge.show)
            for other in others:
                if other.state in PENDING:
                    resume_waiting_reply(books, other)
        return None

    def _judge_for(self, lease: Lease, case: Case, mail_id: int, mails: list[Mail], staff: Staff) -> Judge:
        show = self.background.for_case(case).show
        with self.ledger.read() as books:
            first_seen = books.cases.first_seen(case.sender)
        steps = StoredSteps(self.ledger, lease, case.id, mail_id)
        return Judge(staff.agents, steps, show, pitch_input(mails, first_seen))


def _settled_sorting(case: Case) -> Sorting | None:
    """A person's word stands, and so does a desk's kind when more mail joins its case."""
    kept = case.kind if case.kind in (Kind.PITCH, Kind.REFUND, Kind.BUG, Kind.SPONSOR) else None
    kind = case.sorted_as or (Kind.PITCH if case.asked_for else kept)
    return Sorting(kind=kind, confidence=1, sure=True) if kind else None
