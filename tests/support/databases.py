"""Migrating a database and compiling its statements cost more than most tests, so each is done once."""

import tempfile
from functools import cache
from pathlib import Path

from greenroom.ledger.books import Ledger


def write_migrated_sqlite(path):
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(0o600, exist_ok=False)
    path.write_bytes(_migrated_sqlite())


@cache
def _migrated_sqlite():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "template.db")
        Ledger(f"sqlite:///{path}").close()
        return path.read_bytes()


class _SharedStatements:
    """SQLAlchemy's key starts with the engine's own dialect object, which would keep engines from sharing."""

    def __init__(self):
        self._compiled = {}

    def get(self, key):
        return self._compiled.get((key[0].name, *key[1:]))

    def __setitem__(self, key, compiled):
        self._compiled[key[0].name, *key[1:]] = compiled


_statements = _SharedStatements()


def share_compiled_statements(engine):
    engine.update_execution_options(compiled_cache=_statements)
