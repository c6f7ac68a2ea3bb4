"""Measures the outcome reader, and prints only totals: python -m benchmarks.outcomes.measure [--unseen]

Without the flag, each fitting show and a share of the awkward replies are read by a model that was fitted without them.
"""

import sys
from collections import Counter

from benchmarks.judging.vectors import kept_embeddings
from benchmarks.outcomes.fit import fit
from benchmarks.outcomes.labelled import (
    AWKWARD,
    FITTING_SHOWS,
    UNSEEN_SHOWS,
    answered_pitches,
    written_replies,
)
from greenroom_agents.outcomes import LaterMail, PastThread, read_outcomes


def main(unseen: bool) -> None:
    embeddings = kept_embeddings()
    found: Counter[tuple[str, str]] = Counter()
    awkward: Counter[tuple[str, str]] = Counter()
    for number, show in enumerate(UNSEEN_SHOWS if unseen else FITTING_SHOWS):
        left_out = [] if unseen else written_replies(AWKWARD)[number :: len(FITTING_SHOWS)]
        model = (
            None if unseen else fit([each for each in FITTING_SHOWS if each != show], embeddings, left_out)
        )
        for text, (meant,) in left_out:
            (reading,) = read_outcomes([_answered_with(text)], embeddings, model)
            awkward[meant.value, reading.meaning.value] += 1
        rows = answered_pitches(show)
        threads = [_answered_with(row["reply"]) for row in rows]
        readings = read_outcomes(threads, embeddings, model)
        found.update((row["outcome"], each.meaning.value) for row, each in zip(rows, readings, strict=True))
    for (label, read), count in sorted(found.items()):
        print(f"{label:9} read as {read:9} {count}")
    right = found["invited", "invited"] + found["declined", "declined"] + found["declined", "not-now"]
    print(f"right: {right} of {found.total()} answered pitches ({right / found.total():.0%})")
    print(f"a yes read as a no: {found['invited', 'declined'] + found['invited', 'not-now']}")
    for (label, read), count in sorted(awkward.items()):
        print(f"awkward: {label:9} read as {read:9} {count}")


def _answered_with(text: str) -> PastThread:
    return PastThread(mails=(LaterMail(text=text, by_host=True),))


if __name__ == "__main__":
    main("--unseen" in sys.argv)
