"""Which past pitches are learnt from, so that a mailbox of any size costs the same to judge by."""

from collections.abc import Iterable

from greenroom_agents.contracts import Outcome, PastPitch

MAX_INVITED = 1_000
"""Twenty years of a weekly show."""
MAX_OTHERS = 1_000


def worth_fitting(pitches: Iterable[PastPitch]) -> tuple[PastPitch, ...]:
    """The invitations, and the latest of the declined and unanswered pitches. Newest first."""
    room = {True: MAX_INVITED, False: MAX_OTHERS}
    kept = []
    for pitch in newest_first(pitches):
        invited = pitch.outcome is Outcome.INVITED
        if pitch.outcome is not Outcome.OTHER and room[invited]:
            room[invited] -= 1
            kept.append(pitch)
    return tuple(kept)


def newest_first(pitches: Iterable[PastPitch]) -> list[PastPitch]:
    return sorted(pitches, key=lambda pitch: (pitch.date, pitch.id), reverse=True)
