"""What the imported mail holds, in the words that Slack and the terminal share."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from greenroom.base.wording import counted
from greenroom.domain.records.past_mail import Finding, ImportedThread
from greenroom.history.answers import TIME_TO_ANSWER
from greenroom_agents.contracts import Kind, Outcome

_BASES = {
    "corrected": "you corrected it",
    "aired": "the guest aired later",
    Finding.INVITED: "your reply",
    Finding.DECLINED: "your reply",
    Finding.SILENCE: "no reply",
    Finding.NOT_NOW: "your no was about timing",
    Finding.UNCLEAR: "your reply is no clear yes or no",
    Finding.TOO_RECENT: f"under {TIME_TO_ANSWER.days} days old when the mail ends",
    Finding.NO_SENT_MAIL: "your sent mail of that time is missing",
    Finding.ANSWERED_ELSEWHERE: "answered by someone else, or elsewhere",
    Finding.NOT_A_PITCH: "not a pitch",
    Finding.IGNORED: "not a pitch, and no reply",
    Finding.BULK: "bulk mail",
    Finding.HOST_BEGAN: "you began it",
}


def why(thread: ImportedThread) -> str:
    return _BASES[thread.basis]


@dataclass(frozen=True)
class Summary:
    threads: int
    outcomes: Counter[Outcome]
    """Of the pitches that say something of the host's taste."""
    left_out: Counter[str]
    """The other pitches, by why they do not."""
    aired: int
    """Invited by that evidence alone."""

    @classmethod
    def of(cls, threads: Sequence[ImportedThread]) -> "Summary":
        pitches = [each for each in threads if each.kind is Kind.PITCH]
        return cls(
            threads=len(threads),
            outcomes=Counter(each.outcome for each in pitches if each.is_evidence),
            left_out=Counter(why(each) for each in pitches if not each.is_evidence),
            aired=sum(each.basis == "aired" and each.finding is not Finding.INVITED for each in pitches),
        )

    @property
    def headline(self) -> str:
        if not self.threads:
            return "No past mail is imported; `greenroom history import` learns your taste from it."
        pitches = self.outcomes.total() + self.left_out.total()
        verdicts = ", ".join(f"{self.outcomes[each]} {each}" for each in Outcome if each is not Outcome.OTHER)
        found = f"{pitches} {'is a pitch' if pitches == 1 else 'are pitches'}"
        return f"Of {counted(self.threads, 'imported thread')}, {found}. Learning from {verdicts}."

    def lines(self) -> list[str]:
        lines = [self.headline]
        if self.aired:
            lines.append(f"Invited by the guest's later episode, whatever the mail says: {self.aired}.")
        if self.left_out:
            reasons = "; ".join(f"{reason} ({count})" for reason, count in self.left_out.most_common())
            lines.append(f"Not counted: {reasons}.")
        return lines
