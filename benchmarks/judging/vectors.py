"""Keeps the benchmarks' vectors between runs, since embedding is nearly all of their time."""

import sqlite3
from collections.abc import Mapping, Sequence

from greenroom_agents.embeddings import LocalEmbedder, StoredEmbeddings
from greenroom_agents.embeddings.local import default_cache_dir


class _KeptVectors:
    def __init__(self) -> None:
        path = default_cache_dir().with_name("benchmark-vectors.db")
        path.parent.mkdir(parents=True, exist_ok=True)
        self._db = sqlite3.connect(path, timeout=60)
        self._db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; "
            "CREATE TABLE IF NOT EXISTS vectors (model, hash, vector, PRIMARY KEY (model, hash))"
        )

    def load(self, model: str, hashes: Sequence[str]) -> Mapping[str, bytes]:
        query = "SELECT hash, vector FROM vectors WHERE model = ? AND hash = ?"
        return dict(row for key in hashes for row in self._db.execute(query, (model, key)))

    def save(self, model: str, vectors: Mapping[str, bytes]) -> None:
        with self._db:
            rows = [(model, key, vector) for key, vector in vectors.items()]
            self._db.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?, ?)", rows)


def kept_embeddings(model: str | None = None) -> StoredEmbeddings:
    return StoredEmbeddings(LocalEmbedder(model), _KeptVectors(), memory_bytes=64 << 20)
