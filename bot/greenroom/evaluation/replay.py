"""Stored pitches, each with what was known on the day it arrived, ready to be judged again."""

from dataclasses import dataclass

from greenroom.cases.threads import correspondence
from greenroom.domain.cases.approval import Approval, Via
from greenroom.domain.cases.case import Assessment, Case
from greenroom.domain.cases.conversation import same_guest
from greenroom.domain.mail import Mail
from greenroom.domain.policy import Policy
from greenroom.domain.records.track_record import wants_the_guest
from greenroom.ledger.books import Books
from greenroom_agents.contracts import Show


@dataclass(frozen=True)
class StoredPitch:
    case: Case
    assessment: Assessment
    mails: list[Mail]
    verdict: Approval | None

    @property
    def wanted(self) -> bool:
        return wants_the_guest(self.verdict)

    def show_then(self, show: Show, policy: Policy) -> Show:
        """Without later episodes and pitches, or it would be a repeat of itself, and judged by its own answer."""
        day = policy.hours.day(self.case.created_at)
        guests = tuple(
            guest
            for guest in show.guests
            if (
                guest.date < day
                if guest.date
                else not (self.wanted and same_guest(guest.name, self.case.guest_name))
            )
        )
        history = tuple(each for each in show.history if each.date < day)
        return show.model_copy(update={"guests": guests, "today": day, "history": history})


def stored_pitches(books: Books, limit: int, *, answered_only: bool = False) -> list[StoredPitch]:
    """Every guest whom the host wanted, and the latest `limit` of the other pitches. Newest first."""
    verdicts = books.track_record.hosts_verdicts()
    own = {case_id: each for case_id, each in verdicts.items() if each.actor.via is not Via.BULK}
    cases = [(case, case.assessment) for case in books.track_record.judged_cases() if case.assessment]
    pitches = []
    for case, assessment in cases:
        verdict = (own if answered_only else verdicts).get(case.id)
        wanted = wants_the_guest(verdict)
        if (answered_only and verdict is None) or (limit <= 0 and not wanted):
            continue
        said = correspondence(books.mails.of_case(case.id))
        # What came after the last judgement, such as a choice of times, is no part of the pitch.
        judged = max(
            (each.mail_id for each in books.handoffs.of_case(case.id) if each.step == "route"), default=0
        )
        if mails := [mail for mail_id, mail in said if mail_id <= judged]:
            pitches.append(StoredPitch(case, assessment, mails, verdict))
            limit -= not wanted
    return pitches
