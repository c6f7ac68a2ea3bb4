"""The old workflow, Greenroom and the host, side by side on the same pitches."""

from dataclasses import dataclass

from greenroom.autonomy.track_record import read_pitches
from greenroom.domain.cases.case import Case
from greenroom.domain.records.track_record import HostsAnswer
from greenroom.evaluation.old_decisions import match_decisions
from greenroom.ledger.books import Books
from greenroom_agents.contracts import Recommendation

_HOSTS_DECISION: dict[HostsAnswer | None, Recommendation] = {
    HostsAnswer.WANTED: Recommendation.BOOK,
    HostsAnswer.UNWANTED: Recommendation.DECLINE,
    HostsAnswer.NOT_A_PITCH: Recommendation.DECLINE,
}


@dataclass(frozen=True)
class ComparedPitch:
    case: Case
    old: Recommendation
    new: Recommendation
    auto_declined: bool
    host: Recommendation | None
    """None without a verdict on this very pitch. "Decline the rest" is not one."""


@dataclass(frozen=True)
class Comparison:
    imported: int
    pitches: list[ComparedPitch]


def compare(books: Books) -> Comparison:
    imported = books.learning.old_decisions()
    cases = {case.id: case for case in books.track_record.judged_cases()}
    old = match_decisions(imported, list(cases.values()))
    pitches = [
        ComparedPitch(
            cases[pitch.case_id],
            old[pitch.case_id],
            pitch.recommendation,
            pitch.auto_declined,
            _HOSTS_DECISION.get(pitch.answer),
        )
        for pitch in read_pitches(books)
        if pitch.case_id in old
    ]
    return Comparison(len(imported), pitches)
