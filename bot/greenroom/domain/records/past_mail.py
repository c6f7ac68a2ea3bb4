"""Mail from before Greenroom, as far as it is kept, and what became of each thread."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from greenroom_agents.contracts import Kind, Outcome


class Mark(StrEnum):
    """What is known of a past mail that its addresses do not tell."""

    SENT = "sent"
    """It was among the sent mail, whatever address it is from."""
    ANSWERED = "answered"
    """The mail program had flagged it as answered."""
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
    HOST_BEGAN = "host-began"

    @property
    def outcome(self) -> Outcome:
        if self in (Finding.SILENCE, Finding.TOO_RECENT, Finding.NO_SENT_MAIL):
            return Outcome.UNANSWERED
        return Outcome(self.value) if self in (Finding.INVITED, Finding.DECLINED) else Outcome.OTHER

    @property
    def is_evidence(self) -> bool:
        return self in (Finding.INVITED, Finding.DECLINED, Finding.SILENCE)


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
