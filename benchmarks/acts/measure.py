"""Counts how the local reader reads mail that it was not fitted on. It prints totals only.

python -m benchmarks.acts.measure [--model FOLDER] [FILE ...]
"""

import argparse
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.acts.labelled import Labelled, load
from greenroom_agents.acts import ABOUT_THE_RECORDING, ActReader
from greenroom_agents.acts.certainty import NO_CARD
from greenroom_agents.acts.local import LocalActReader
from greenroom_agents.acts.model import FOLDER, Model


@dataclass
class Tally:
    right: int = 0
    unclear: int = 0
    wrong: int = 0
    dropped: int = 0
    """Wrong, and read as only thanks or chasing though it does more."""
    about_the_recording: int = 0
    """Wrong about whether a time is taken, the recording moved or the guest withdrawn."""

    def __str__(self) -> str:
        total = self.right + self.unclear + self.wrong
        return (
            f"{total} mails, {self.right} right ({self.right / total:.1%}), {self.unclear} unclear, "
            f"{self.wrong} wrong ({self.wrong / total:.1%}), of which {self.dropped} dropped into thanks "
            f"or chases and {self.about_the_recording} wrong about the recording"
        )


def tally(reader: ActReader, mails: Iterable[Labelled]) -> Tally:
    counts = Tally()
    for each in mails:
        acts = frozenset(reader.read(each.mail, lambda usage: None).acts)
        if not acts:
            counts.unclear += 1
        elif acts == each.acts:
            counts.right += 1
        else:
            counts.wrong += 1
            counts.dropped += acts <= NO_CARD and not each.acts <= NO_CARD
            counts.about_the_recording += bool((acts ^ each.acts) & ABOUT_THE_RECORDING)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", default=["development", "unseen"], help="names without .txt")
    parser.add_argument("--model", type=Path, default=FOLDER)
    asked = parser.parse_args()
    reader = LocalActReader(Model(asked.model))
    for name in asked.files:
        print(f"{name}: {tally(reader, load(name))}")


if __name__ == "__main__":
    main()
