"""On a platform such as Heroku, nothing may be kept in a file."""

import pytest

from greenroom.cli.demo import SAMPLE
from greenroom.wiring.features import Settings
from tests.mail.mails import raw_mail
from tests.support.process import Greenroom


@pytest.fixture
def dyno(tmp_path):
    return Greenroom(tmp_path, DYNO="web.1")


@pytest.mark.parametrize(
    ("given", "is_lost"),
    [
        ({}, False),
        ({"DYNO": "web.1"}, True),
        ({"DYNO": "web.1", "DATABASE_URL": "sqlite:////app/show.db"}, True),
        ({"DYNO": "web.1", "DATABASE_URL": "postgres://db.example/show"}, False),
        ({"DYNO": "web.1", "GREENROOM_DISK": "kept"}, False),
        ({"K_SERVICE": "greenroom"}, True),
        ({"RAILWAY_REPLICA_ID": "1"}, True),
        ({"RAILWAY_REPLICA_ID": "1", "RAILWAY_VOLUME_MOUNT_PATH": "/show"}, False),
        ({"GREENROOM_DISK": "wiped"}, True),
    ],
)
def test_the_platforms_variables_say_whether_sqlite_would_be_lost(given, is_lost):
    assert Settings(**given).database_would_be_lost is is_lost


@pytest.mark.parametrize("command", [["run"], ["ingest", SAMPLE / "inbox.jsonl"], ["mode", "review"]])
def test_a_command_that_would_store_is_refused_with_the_fix(dyno, command):
    assert "set DATABASE_URL to PostgreSQL" in dyno.complaint(*command)
    assert not (dyno.home / ".greenroom").exists()


def test_init_is_sent_to_a_machine_that_keeps_its_files(dyno):
    assert "on your own machine" in dyno.complaint("init", "--yes")
    assert not (dyno.home / ".env").exists()


def test_doctor_reports_the_database(dyno):
    done = dyno.attempt("doctor")

    assert done.returncode == 1
    assert "FAILED database     Heroku's disk is wiped" in done.stdout


def test_triage_stores_nothing_and_so_still_works(tmp_path):
    dyno = Greenroom(tmp_path, DYNO="run.1", DATABASE_URL=f"sqlite:///{tmp_path}/show.db")
    (tmp_path / "pitch.eml").write_bytes(raw_mail())

    assert len(dyno.json("triage", tmp_path / "pitch.eml")) == 1
    assert not (tmp_path / "show.db").exists()


def test_with_postgres_only_replies_and_backups_as_files_are_refused(tmp_path, postgres):
    address = postgres.new_database().replace("postgresql://", "postgres://")
    dyno = Greenroom(tmp_path, DYNO="web.1", DATABASE_URL=address)

    assert "Stored" in dyno("ingest", SAMPLE / "inbox.jsonl")
    assert "needs SMTP_URL" in dyno.complaint("mode", "review")
    assert "a backup would be lost" in dyno.complaint("backup")
    assert not (tmp_path / ".greenroom").exists()
