"""A real PostgreSQL server in a temporary folder."""

import signal
import subprocess
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import psycopg

from greenroom.ledger.books import Ledger
from tests.support import servers
from tests.support.servers import HOST


class Postgres:
    """Databases and the port outlive `stop` and `start`."""

    def __init__(self, program: Path, folder: Path, durable: bool) -> None:
        self.port = servers.free_port()
        self._command = [program, "-D", "data", "-h", HOST, "-p", str(self.port), "-k", folder]
        if not durable:
            self._command += ["--fsync=off", "--autovacuum=off"]
        self._log = folder / "log"

    def start(self) -> None:
        self._process = servers.start_process(
            self._command, self._log, self.is_ready, **servers.as_server_user()
        )

    def stop(self, *, crash: bool = False) -> None:
        """After a `crash`, the next start has to recover from the write-ahead log."""
        # On SIGTERM alone it would wait for every client to leave.
        self._process.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
        servers.stop_process(self._process)

    def new_database(self, template: str = "template1") -> str:
        name = f"test_{uuid.uuid4().hex}"
        self._execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self._url(name)

    @contextmanager
    def database(self, *, migrated: bool) -> Iterator[str]:
        """Dropped afterwards: hundreds of them would fill gigabytes, and take long to delete at the end."""
        url = self.new_database(self._migrated) if migrated else self.new_database()
        try:
            yield url
        finally:
            self._execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    @cached_property
    def _migrated(self) -> str:
        url = self.new_database()
        Ledger(url).close()
        return url.rpartition("/")[2]

    def _execute(self, sql: str) -> None:
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(sql)

    def is_ready(self) -> bool:
        try:
            psycopg.connect(self._url("postgres"), connect_timeout=5).close()
        except psycopg.OperationalError:
            return False
        return True

    def _url(self, database: str) -> str:
        return f"postgresql://greenroom@{HOST}:{self.port}/{database}"


@contextmanager
def postgres_server(*, durable: bool = False) -> Iterator[Postgres]:
    # Debian keeps the server's programs off the PATH.
    initdb = servers.find_program("initdb", *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))
    if initdb is None:
        servers.missing("PostgreSQL is not installed (Debian: apt-get install postgresql).")
    with servers.server_folder() as folder:
        subprocess.run(
            [
                initdb,
                "-D",
                "data",
                "-U",
                "greenroom",
                "-A",
                "trust",
                "-E",
                "UTF8",
                "--no-locale",
                "--no-sync",
            ],
            cwd=folder,
            check=True,
            stdout=subprocess.DEVNULL,
            **servers.as_server_user(),
        )
        postgres = Postgres(Path(initdb).resolve().with_name("postgres"), folder, durable)
        postgres.start()
        try:
            yield postgres
        finally:
            postgres.stop()
