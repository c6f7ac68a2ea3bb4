"""Measures the outcome reader, and prints only totals: python -m benchmarks.outcomes.measure [--unseen]

Without the flag, each fitting show is read by a model that was fitted without it.
"""

import sys
from collections import Counter

from benchmarks.judging.vectors import kept_embeddings
from benchmarks.outcomes.fit import fit
from benchmarks.outcomes.labelled import FITTING_SHOWS, UNSEEN_SHOWS, answered_pitches
from greenroom_agents.outcomes import LaterMail, PastThread, read_outcomes


def main(unseen: bool) -> None:
    embeddings = kept_embeddings()
    found: Counter[tuple[str, str]] = Counter()
    for show in UNSEEN_SHOWS if unseen else FITTING_SHOWS:
        model = None if unseen else fit([each for each in FITTING_SHOWS if each != show], embeddings)
        rows = answered_pitches(show)
        threads = [PastThread(mails=(LaterMail(text=row["reply"], by_host=True),)) for row in rows]
        readings = read_outcomes(threads, embeddings, model)
        found.update((row["outcome"], each.meaning.value) for row, each in zip(rows, readings, strict=True))
    for (label, read), count in sorted(found.items()):
        print(f"{label:9} read as {read:9} {count}")
    right = found["invited", "invited"] + found["declined", "declined"] + found["declined", "not-now"]
    print(f"right: {right} of {found.total()} answered pitches ({right / found.total():.0%})")
    print(f"a yes read as a no: {found['invited', 'declined'] + found['invited', 'not-now']}")


if __name__ == "__main__":
    main("--unseen" in sys.argv)
