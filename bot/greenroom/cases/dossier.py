"""All that there is to show about a case, read in one transaction."""

from dataclasses import dataclass

from greenroom.cases.threads import MEMORY, correspondence
from greenroom.domain.approval import Approval, Draft, Verdict
from greenroom.domain.case import Case, Role
from greenroom.domain.mail import Mail
from greenroom.domain.mode import Mode
from greenroom.domain.questions import CHOICES, Choice
from greenroom.ledger.books import Books
from greenroom.ledger.cases import SenderRecord
from greenroom.ledger.mails import StoredMail
from greenroom.ledger.outbox import Outgoing


@dataclass(frozen=True)
class Progress:
    """Where a case stands: enough for one line about it."""

    case: Case
    approval: Approval | None
    outgoing: Outgoing | None
    paused: bool


@dataclass(frozen=True)
class Dossier(Progress):
    mode: Mode
    mails: list[StoredMail]
    drafts: dict[Verdict, Draft]
    record: SenderRecord
    also_pitched: list[Case]

    @property
    def choices(self) -> dict[Verdict, Choice]:
        return choices_for(self.case, self.drafts)

    @property
    def latest_mail(self) -> Mail | None:
        said = correspondence(self.mails)
        return said[-1][1] if said else None

    @property
    def nudges(self) -> int:
        return sum(each.role is Role.NUDGE for each in self.mails)


def choices_for(case: Case, drafts: dict[Verdict, Draft]) -> dict[Verdict, Choice]:
    """An answer that sends a reply is on offer only while it has a draft."""
    choices = CHOICES[case.question].items()
    return {verdict: choice for verdict, choice in choices if verdict in drafts or not verdict.sends_a_reply}


def read_progress(books: Books, case: Case) -> Progress:
    approval, outgoing = books.approvals.get(case.approval_id), books.outbox.for_approval(case.approval_id)
    return Progress(case, approval, outgoing, books.controls.paused)


def read_dossier(books: Books, case: Case) -> Dossier:
    return Dossier(
        **vars(read_progress(books, case)),
        mode=books.controls.mode,
        mails=books.mails.of_case(case.id),
        drafts=books.drafts.current(case.id),
        record=books.cases.record_of(case.sender, besides=case.id) if case.sender else SenderRecord(0, 0),
        also_pitched=books.cases.about_guest(
            case.guest_name, other_than=case.sender, since=books.now - MEMORY
        ),
    )
