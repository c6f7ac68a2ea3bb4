"""The agents that judge within the day's budget, and those that take over past it."""

from functools import cache

from greenroom.judging.budget import Budget, Staff
from greenroom.ledger.books import LedgerVectors
from greenroom.wiring.parts import Parts
from greenroom_agents.answers import AnswerReader
from greenroom_agents.answers.local import LocalAnswerReader
from greenroom_agents.embeddings import LocalEmbedder, StoredEmbeddings
from greenroom_agents.local import local_agents


def build_budget(parts: Parts) -> Budget:
    reader: AnswerReader = LocalAnswerReader()
    if parts.settings.uses_a_model:
        from greenroom_agents.answers.remote import RemoteAnswerReader

        reader = RemoteAnswerReader(parts.model_server)

    @cache
    def free_staff() -> Staff:
        embedder = parts.embedder if parts.settings.embeddings == "local" else LocalEmbedder()
        agents = local_agents(StoredEmbeddings(embedder, LedgerVectors(parts.ledger)))
        return Staff(agents, LocalAnswerReader(), over_budget=True)

    return Budget(parts.ledger, parts.policy, Staff(parts.agents, reader), free_staff)
