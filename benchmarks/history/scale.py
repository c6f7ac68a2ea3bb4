"""Times learning from a long history, from a cold start.

python -m benchmarks.history.scale PITCHES

Each pitch has twelve sentences that were never embedded, and one in twenty was invited.
"""

import datetime as dt
import random
import resource
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks.history.labelled import FITTING_SHOWS, load_with_history
from benchmarks.judging.judged import judge
from greenroom_agents.contracts import Outcome, PastPitch
from greenroom_agents.embeddings import LocalEmbedder, MemoryVectorStore, StoredEmbeddings
from greenroom_agents.history import prepare
from greenroom_agents.local import local_agents
from greenroom_agents.matching.space import Spaces
from greenroom_agents.reading.letter import read_letter


@contextmanager
def timed(what: str) -> Iterator[None]:
    start = time.process_time()
    yield
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{what}: {time.process_time() - start:.1f} s of CPU, {peak:.0f} MB at most", flush=True)


def main() -> None:
    mails, draw = load_with_history(FITTING_SHOWS[0]), random.Random(0)
    sentences = [text for each in mails for text in read_letter(each.mail).sentences]
    history = tuple(
        PastPitch(
            id=str(number),
            date=dt.date(2026, 1, 1) - dt.timedelta(days=number // 20),
            sender=f"pat@agency{number % 300}.example",
            subject=f"Idea {number}",
            text=" ".join(f"{number}: {text}" for text in draw.sample(sentences, 12)),
            outcome=Outcome.DECLINED if number % 20 else Outcome.INVITED,
        )
        for number in range(int(sys.argv[1]) + 1)
    )
    before, after = (mails[0].show.model_copy(update={"history": each}) for each in (history[1:], history))
    embeddings = StoredEmbeddings(LocalEmbedder(), MemoryVectorStore())
    agents = local_agents(embeddings)
    with timed("preparing"):
        print(sum(1 for _ in prepare(before, Spaces(embeddings).open(lambda usage: None))), "pitches kept")
    with timed("the first mail, with the fit"):
        judge(agents, mails[0].mail, before)
    with timed("50 more mails"):
        for each in mails[1:51]:
            judge(agents, each.mail, before)
    with timed("a mail after one more verdict"):
        judge(agents, mails[51].mail, after)


if __name__ == "__main__":
    main()
