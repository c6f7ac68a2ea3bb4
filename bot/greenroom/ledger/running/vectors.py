"""Embeddings, stored once by model and content hash."""

from collections.abc import Mapping, Sequence

from sqlalchemy import select

from greenroom.ledger.schema import vectors
from greenroom.ledger.section import Section

_HASHES_PER_QUERY = 500


class Vectors(Section):
    def load(self, model: str, hashes: Sequence[str]) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        for start in range(0, len(hashes), _HASHES_PER_QUERY):
            wanted = vectors.c.hash.in_(hashes[start : start + _HASHES_PER_QUERY])
            query = select(vectors.c.hash, vectors.c.vector).where(vectors.c.model == model, wanted)
            found.update((key, vector) for key, vector in self._db.execute(query))
        return found

    def save(self, model: str, by_hash: Mapping[str, bytes]) -> None:
        # Sorted, so that two writers take their row locks in the same order.
        rows = [{"model": model, "hash": key, "vector": by_hash[key]} for key in sorted(by_hash)]
        if rows:
            self._db.execute(self._upsert(vectors).on_conflict_do_nothing(), rows)
