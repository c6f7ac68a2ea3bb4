"""A real PostgreSQL server in a temporary folder."""

import signal
import subprocess
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psycopg

from tests.support import servers
from tests.support.servers import HOST


class Postgres:
    """Databases and the port outlive `stop` and `start`."""

    def __init__(self, program: Path, folder: Path, durable: bool) -> None:
        self.port = servers.free_port()
        fsync = f"fsync={'on' if durable else 'off'}"
        self._command = [program, "-D", "data", "-h", HOST, "-p", str(self.port), "-k", folder, "-c", fsync]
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

    def new_database(self) -> str:
        name = f"test_{uuid.uuid4().hex}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._url(name)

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
