"""What the reader of past threads takes and returns."""

from enum import StrEnum

from greenroom_agents.contracts import Frozen, Outcome, Unit


class LaterMail(Frozen):
    text: str
    """The mail's new text. A greeting, a signature and lines quoted with ">" may be left in."""
    by_host: bool


class PastThread(Frozen):
    mails: tuple[LaterMail, ...]
    """Every mail after the pitch, oldest first, without automatic ones."""


class Meaning(StrEnum):
    INVITED = "invited"
    DECLINED = "declined"
    NOT_NOW = "not-now"
    """A no that says nothing of the host's taste: the season is full, or the timing is bad."""
    UNCLEAR = "unclear"
    """A question, a holding reply, or words that could be read either way."""
    UNANSWERED = "unanswered"
    """The host wrote nothing."""


class ThreadReading(Frozen):
    meaning: Meaning
    confidence: Unit
    deciding_mail: int | None = None
    """Which of the thread's `mails` says so."""

    @property
    def outcome(self) -> Outcome:
        """What may be learnt about the host's taste."""
        no_verdict = self.meaning in (Meaning.NOT_NOW, Meaning.UNCLEAR)
        return Outcome.OTHER if no_verdict else Outcome(self.meaning.value)
