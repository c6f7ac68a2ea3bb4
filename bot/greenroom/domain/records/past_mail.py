"""Mail from before Greenroom, as far as it is kept, and what became of each thread."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from greenroom.domain.cases.conversation import has_reply_prefix
from greenroom_agents.contracts import Kind, Outcome


class Mark(StrEnum):
    """What is known of a past mail that its addresses do not tell."""

    SENT = "sent"
    """It was among the sent mail, whatever address it is from."""
    ANSWERED = "answered"
    """The mail program had flagged it as answered."""
    BULK = "bulk"
    """Its headers say that it went to many, and nothing in it offers a guest."""
    NUDGE = "nudge"
    """It asks for an answer to some earlier mail, and says nothing else."""
    BY_GREENROOM = "by-greenroom"
    """Its words are not the host's, and its verdict may not be."""
    ERASED = "erased"
    """It named a forgotten person. Only hashes are left, which keep the rest of its thread out too."""


@dataclass(frozen=True, slots=True)
class PastMail:
    """Without its text, so that a whole mailbox fits in memory."""

    id: int
    at: datetime
    author: str
    sender: str
    """The real correspondent, who differs from the author in a forward or a form's mail."""
    sender_name: str
    recipients: tuple[str, ...]
    subject: str
    link: str
    """A hash of its Message-ID, or "" if it has none."""
    refers_to: tuple[str, ...]
    """The links of the mails that it answers, oldest first."""
    mark: Mark | None = None
    kind: Kind | None = None
    """None until it is sorted."""
    is_sure: bool = False
    """Of the kind."""
    guest_name: str | None = None
    thread_id: int | None = None

    @property
    def is_a_reply(self) -> bool:
        return bool(self.refers_to) or has_reply_prefix(self.subject)


class Finding(StrEnum):
    """What the mail of a thread shows."""

    INVITED = "invited"
    DECLINED = "declined"
    NOT_NOW = "not-now"
    UNCLEAR = "unclear"
    SILENCE = "silence"
    TOO_RECENT = "too-recent"
    """Unanswered so far, when the imported mail ends."""
    NO_SENT_MAIL = "no-sent-mail"
    """Unanswered, but the host's mail of that time was not imported."""
    ANSWERED_ELSEWHERE = "answered-elsewhere"
    """By someone else, in another thread, or in a mail that was not imported."""
    NOT_A_PITCH = "not-a-pitch"
    IGNORED = "ignored"
    """No pitch and no listener's mail, such as a seller's offer, and the host did not answer."""
    BULK = "bulk"
    HOST_BEGAN = "host-began"

    @property
    def outcome(self) -> Outcome:
        if self in (Finding.SILENCE, Finding.TOO_RECENT, Finding.NO_SENT_MAIL, Finding.IGNORED):
            return Outcome.UNANSWERED
        if self in (Finding.DECLINED, Finding.NOT_NOW):
            return Outcome.DECLINED
        return Outcome.INVITED if self is Finding.INVITED else Outcome.OTHER

    @property
    def is_evidence(self) -> bool:
        return self in (Finding.INVITED, Finding.DECLINED, Finding.SILENCE)


@dataclass(frozen=True, slots=True)
class ThreadResult:
    """What an import makes of one thread."""

    opening_id: int
    read_from: str
    """A hash of the mails whose words were read, or "" if none were."""
    kind: Kind
    finding: Finding
    reply_id: int | None = None


@dataclass(frozen=True, slots=True)
class ImportedThread:
    id: int
    at: datetime
    sender: str
    sender_name: str
    subject: str
    guest_name: str | None
    sorted_as: Kind
    finding: Finding
    correction: Outcome | None
    aired: bool = False
    """Its guest was on the show afterwards. This is never stored, since the show's guests change."""

    @property
    def kind(self) -> Kind:
        return Kind.PITCH if self.aired or self.correction not in (None, Outcome.OTHER) else self.sorted_as

    @property
    def outcome(self) -> Outcome:
        return self.correction or (Outcome.INVITED if self.aired else self.finding.outcome)

    @property
    def is_evidence(self) -> bool:
        """Of the host's taste."""
        if self.correction:
            return self.correction is not Outcome.OTHER
        return self.aired or self.finding.is_evidence

    @property
    def basis(self) -> str:
        """How the outcome is known."""
        return "corrected" if self.correction else "aired" if self.aired else self.finding


def thread_key(thread_id: int) -> str:
    """Its id among `Show.history`, which holds cases too."""
    return f"thread-{thread_id}"


def case_key(case_id: int) -> str:
    return f"case-{case_id}"


def read_key(key: str) -> tuple[str, int]:
    """ "thread" or "case", and its number."""
    source, _, number = key.partition("-")
    return source, int(number)


@dataclass(frozen=True)
class PastReply:
    """What the host wrote to the sender of a past pitch. It may hold private words about that person."""

    thread_id: int
    at: datetime
    text: str
    """The new text, with its greeting and signature."""
    outcome: Outcome
    """The host's correction, or else what the thread's replies were read to mean."""
    recipient: str
    recipient_name: str
    guest_name: str | None
    subject: str
    pitch: str
    """The pitch's text."""
