import datetime as dt
from dataclasses import replace

from greenroom_agents.contracts import Outcome, PastPitch
from greenroom_agents.embeddings import MemoryVectorStore, StoredEmbeddings
from greenroom_agents.history import MAX_OTHERS, backtest, prepare, worth_fitting
from greenroom_agents.local import local_agents
from greenroom_agents.matching.space import Spaces
from tests.agents.samples import GOOD, SHOW, TODAY, FakeEmbedder, unmetered


def past(days_ago, outcome=Outcome.DECLINED, number=0):
    return PastPitch(
        id=f"{days_ago}-{number}",
        date=TODAY - dt.timedelta(days=days_ago),
        sender="pat@agency.example",
        subject=GOOD.subject,
        text=GOOD.pitch_text,
        outcome=outcome,
    )


def test_of_a_long_history_the_invitations_and_the_latest_others_are_kept():
    invited, full = past(5000, Outcome.INVITED), past(0, Outcome.OTHER)
    others = [past(days) for days in range(1, MAX_OTHERS + 50)]

    assert worth_fitting([invited, *others[::-1], full]) == (*others[:MAX_OTHERS], invited)


def test_preparing_again_embeds_nothing():
    embedder = FakeEmbedder()
    space = Spaces(StoredEmbeddings(embedder, MemoryVectorStore())).open(unmetered)
    show = SHOW.model_copy(update={"history": (past(1), past(2))})
    embedder.batches.clear()

    assert len(list(prepare(show, space))) == 2
    assert embedder.batches
    embedder.batches.clear()
    list(prepare(show, space))
    assert not embedder.batches


def test_a_backtest_sees_only_earlier_days_and_fits_in_blocks():
    agents, seen = local_agents(StoredEmbeddings(FakeEmbedder(), MemoryVectorStore())), []

    class Watching:
        def score(self, pitch, extraction, show, meter):
            seen.append(show)
            return agents.scorer.score(pitch, extraction, show, meter)

    history = tuple(past(days, number=number) for days in range(60) for number in range(2))
    show = SHOW.model_copy(update={"history": history})

    replayed = list(backtest(show, replace(agents, scorer=Watching()), unmetered))

    assert {each.pitch for each in replayed} == set(history)
    for each, then in zip(replayed, seen, strict=True):
        assert all(known.date < each.pitch.date for known in (*then.history, *then.guests))
    assert len(seen[-1].history) > 100
    assert len({then.history for then in seen}) < 35
