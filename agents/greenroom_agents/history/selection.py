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


def is_about_the_subject(pitch: PastPitch) -> bool:
    """False if the host gave another reason for declining it."""
    return pitch.reason not in ("weak-guest", "too-promotional", "already-covered")


def weight_of(pitch: PastPitch) -> float:
    """Silence may be a busy week, and a repeat was declined for being to the host's taste."""
    if pitch.reason == "already-covered":
        return 0.1
    return 0.5 if pitch.outcome is Outcome.UNANSWERED else 1.0
