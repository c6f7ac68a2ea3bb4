import os
from contextlib import ExitStack

import pytest
from hypothesis import settings

from greenroom.settings import NAMES
from tests.support.bench import Bench
from tests.support.postgres import postgres_server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_real_settings(monkeypatch, tmp_path_factory):
    """A developer's own keys must never reach a test."""
    for name in NAMES & set(os.environ):
        monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.getbasetemp() / "state"))


@pytest.fixture(scope="session")
def postgres():
    with postgres_server() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/ledger.db"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def new_bench(tmp_path):
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(Bench(tmp_path, **options))


@pytest.fixture
def bench(new_bench, database_url):
    """In review mode, on each database."""
    return new_bench(DATABASE_URL=database_url)


@pytest.fixture
def slack_bench(new_bench):
    return new_bench(slack=True)
