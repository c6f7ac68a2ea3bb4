"""Past pitches as reasons. These are stored, so they hold counts and no name or word of anybody's."""

from collections.abc import Sequence

from greenroom_agents.contracts import Outcome, PastPitch
from greenroom_agents.history.senders import Record

_COUNTS = {1: "a pitch", 2: "two pitches", 3: "three pitches"}


def likeness_reason(similar: Sequence[PastPitch]) -> str:
    """`similar` is one to three pitches that were all invited, or all not."""
    said = {Outcome.INVITED: "invited", Outcome.DECLINED: "declined", Outcome.UNANSWERED: "left unanswered"}
    done = [verb for outcome, verb in said.items() if any(pitch.outcome is outcome for pitch in similar)]
    return f"It is like {_COUNTS[len(similar)]} that you {' or '.join(done)}."


def record_reason(record: Record) -> str:
    pitches = "one earlier pitch" if record.total == 1 else f"{record.total} earlier pitches"
    return (
        f"Of {pitches} from this sender or their agency, you invited {record.invited}, "
        f"declined {record.declined} and left {record.unanswered} unanswered."
    )
