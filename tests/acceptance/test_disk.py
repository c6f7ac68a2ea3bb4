"""Who can read what Greenroom writes, and what a disk without room does to a command."""

import errno
import os
import resource
import stat
import subprocess
import tempfile
from contextlib import closing

import pytest

from greenroom.base.disk import save, write_whole
from greenroom.base.errors import UserError
from greenroom.ledger.books import Ledger
from greenroom.ledger.upkeep.copying import copy_file, is_a_ledger
from greenroom.settings.env_file import read_env_file
from greenroom_agents.errors import Outage
from tests.support.process import COMMAND, Greenroom


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def with_room_for(size, greenroom, *arguments, stdout=subprocess.PIPE):
    """A limit on the size of files refuses a write as a full disk does, and needs no privilege."""
    done = subprocess.run(
        [COMMAND, *map(str, arguments)],
        env=greenroom.env | {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONUNBUFFERED": "1"},
        stdin=subprocess.DEVNULL,
        stdout=stdout,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
    )
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1), done.stderr
    return done.stderr


def test_an_env_file_that_the_host_made_becomes_private(tmp_path):
    (tmp_path / ".env").write_text("OPENAI_API_KEY=sk-secret\n")
    read_env_file(tmp_path / ".env")
    assert mode(tmp_path / ".env") == 0o600


@pytest.mark.parametrize("existing", [False, True])
def test_a_database_in_a_public_folder_is_private_with_its_log(tmp_path, existing):
    url = f"sqlite:///{tmp_path}/mail.db"
    with closing(Ledger(url)):
        if existing:
            for path in tmp_path.iterdir():
                path.chmod(0o644)
            Ledger(url).close()
        modes = {path.name: mode(path) for path in tmp_path.iterdir()}
    assert modes == {"mail.db": 0o600, "mail.db-wal": 0o600, "mail.db-shm": 0o600}


def test_an_export_a_backup_and_an_older_data_folder_are_private(tmp_path):
    greenroom = Greenroom(tmp_path)
    (tmp_path / ".greenroom").mkdir()
    with (tmp_path / "cases.csv").open("w") as sheet:
        subprocess.run([COMMAND, "export"], env=greenroom.env, stdout=sheet, check=True)
    greenroom("backup", tmp_path / "copy.db")
    assert [mode(tmp_path / name) for name in ("cases.csv", "copy.db", ".greenroom")] == [0o600, 0o600, 0o700]


def test_a_backup_is_read_without_writing_beside_it(tmp_path):
    shelf = tmp_path / "shelf"
    shelf.mkdir()
    Ledger(f"sqlite:///{shelf}/copy.db").close()
    assert is_a_ledger(shelf / "copy.db")
    copy_file(shelf / "copy.db", tmp_path / "restored.db")
    assert [path.name for path in shelf.iterdir()] == ["copy.db"]


def test_closing_tells_when_the_file_is_not_whole_without_its_log(tmp_path):
    """A backup is that file alone."""
    ledger, limits = Ledger(f"sqlite:///{tmp_path}/copy.db"), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, limits[1]))
    try:
        with pytest.raises(Outage, match="free some space"):
            ledger.close()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_rewritten_file_is_private_unless_it_is_the_hosts_own_text(tmp_path):
    path, link = tmp_path / "file", tmp_path / "link"
    path.write_text("old")
    link.symlink_to(path)
    write_whole(link, b"new", private=False)
    assert (path.read_text(), mode(path), link.is_symlink()) == ("new", 0o644, True)
    write_whole(path, b"secret")
    assert mode(path) == 0o600


def test_a_write_that_fails_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (tmp_path / ".env").write_text("KEY=old\n")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UserError, match=r"\.env \(No space left on device\); free some space"):
        save(tmp_path / ".env", b"KEY=new\n")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["KEY=old\n"]


def test_a_read_only_disk_is_named_as_the_cause(tmp_path, monkeypatch):
    def read_only(**_):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    # SQLite says "unable to open database file" of a folder, as it does of a read-only disk.
    (tmp_path / "mail.db").mkdir()
    monkeypatch.setattr(tempfile, "TemporaryFile", read_only)
    with pytest.raises(UserError, match=r"mail.db \(Read-only file system\); make it writable"):
        Ledger(f"sqlite:///{tmp_path}/mail.db")


def test_init_without_room_leaves_nothing_and_mends_empty_files_later(tmp_path):
    greenroom = Greenroom(tmp_path, with_show=False)
    assert "free some space" in with_room_for(0, greenroom, "init")
    assert list(tmp_path.iterdir()) == []
    for name in ("preferences.md", "recent_guests.json"):
        (tmp_path / name).touch()
    greenroom("init")
    assert (tmp_path / "preferences.md").read_text()
    assert (tmp_path / "recent_guests.json").read_text() == "[]\n"


def test_commands_without_room_say_so_and_leave_no_part_of_a_file(tmp_path):
    greenroom, room = Greenroom(tmp_path), 40_000
    greenroom("list")
    before = set(tmp_path.rglob("*"))
    assert "free some space" in with_room_for(room, greenroom, "backup", tmp_path / "copy.db")
    assert set(tmp_path.rglob("*")) == before
    assert "greenroom.db (File too large); free some space" in with_room_for(0, greenroom, "list")

    sheet = tmp_path / "cases.csv"
    sheet.write_bytes(bytes(room - 10))
    with sheet.open("ab") as output:
        assert "Cannot write the output" in with_room_for(room, greenroom, "export", stdout=output)
    assert sheet.stat().st_size == room - 10
