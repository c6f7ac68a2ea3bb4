"""SQLite's file, as someone with `cp` meets it."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from greenroom.ledger.books import Ledger
from greenroom.ledger.sqlite_file import check_sound
from tests.support.mails import bad_pitches, pitch


@pytest.fixture
def file(tmp_path):
    return tmp_path / ".greenroom/greenroom.db"


def cases_in(path):
    with closing(Ledger(f"sqlite:///{path}")) as ledger, ledger.read() as books:
        check_sound(ledger.engine)
        return len(books.cases.summaries())


def test_a_command_that_ends_leaves_one_whole_file(new_bench, command_for, file, tmp_path):
    bench = new_bench()
    bench.ledger.close()
    (tmp_path / "one.eml").write_bytes(pitch().as_bytes())
    command_for(bench)("ingest", tmp_path / "one.eml")
    assert list(file.parent.glob("*.db-*")) == []
    assert cases_in(shutil.copy(file, tmp_path / "copy.db")) == 1


@pytest.mark.parametrize(("is_copied_back", "cases"), [(True, 1), (False, 32)])
def test_the_log_of_a_killed_process_goes_only_into_its_own_file(
    new_bench, file, tmp_path, is_copied_back, cases
):
    bench, killed = new_bench(), tmp_path / "killed.db"
    bench.store(pitch())
    bench.ledger.close()
    saved = shutil.copy(file, tmp_path / "saved.db")
    bench.store(*bad_pitches(30))
    bench.ledger.close()
    own = shutil.copy(file, tmp_path / "own.db")
    bench.store(pitch("Bo Lindqvist", sender="bo@home.example"))
    shutil.copy(f"{file}-wal", f"{killed}-wal")
    shutil.copy(saved if is_copied_back else own, killed)

    assert cases_in(killed) == cases


@pytest.mark.parametrize("part", ["header", "mails"])
def test_damage_gets_one_sentence_and_a_backup_mends_it(new_bench, command_for, file, tmp_path, part):
    bench = new_bench()
    bench.store(pitch())
    bench.ledger.close()
    greenroom, saved = command_for(bench), shutil.copy(file, tmp_path / "saved.db")
    with closing(sqlite3.connect(file)) as connection:
        pages = dict(connection.execute("SELECT name, rootpage - 1 FROM sqlite_schema"))
    with file.open("r+b") as opened:
        opened.seek(4096 * pages.get(part, 0))
        opened.write(b"?" * 4096)

    for command in (["show", 1], ["run", "--until-idle"]):
        done = greenroom.attempt(*command)
        assert (done.returncode, done.stderr.count("\n"), "is damaged" in done.stderr) == (1, 1, True)
    done = greenroom.attempt("doctor")
    assert (done.returncode, "is damaged" in done.stdout) == (1, True)
    assert "Restored 1 case" in greenroom("restore", saved, "--replace")
    assert cases_in(file) == 1
