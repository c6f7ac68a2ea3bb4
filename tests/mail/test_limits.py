"""Huge, deep or endless input is refused or cut at a limit that the message states."""

import json
import os
import re
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import pytest

from greenroom.base import user_files
from greenroom.base.errors import UserError
from greenroom.base.user_files import spell_size
from greenroom.domain.mail import MAX_MAIL_BYTES
from greenroom.evaluation import row_files
from greenroom.mail import limits
from greenroom.mail.files import sources
from greenroom.mail.mime.html_text import html_to_text
from greenroom.mail.reading.reader import MailReader
from greenroom.settings import env_file
from greenroom.show import download, feed, files
from tests.support.process import Greenroom
from tests.support.servers import HOST, HttpServer, free_port
from tests.support.shared import ROOT

ROW = json.dumps({"from": "ada@rye.example", "subject": "Rye", "body": "On rye."})
CHANNEL = b'<rss version="2.0"><channel><title>Crumb</title>'


def refusals(path):
    return [each.refusal for each in sources.read_paths([path], MailReader())]


def read_mail(path):
    if refusal := refusals(path)[0]:
        raise UserError(refusal)


def read_feed(path):
    return feed.read_feed(str(path))


every_reader = pytest.mark.parametrize(
    "read",
    [
        read_mail,
        read_feed,
        files.read_preferences_file,
        files.read_guests_file,
        env_file.read_env_file,
        row_files.read_row_file,
    ],
)


@pytest.fixture
def fifo(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    return tmp_path / "pipe"


def write_for_ever(path, piece):
    def write():
        with suppress(BrokenPipeError), path.open("wb", buffering=0) as pipe:
            while True:
                pipe.write(piece)

    threading.Thread(target=write, daemon=True).start()


@pytest.fixture
def endless_feed():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(302 if self.path == "/moved" else 200)
            self.send_header("Location", "/episodes")
            self.end_headers()
            piece = b"<item><title>Rye</title></item>" if self.path == "/episodes" else b"<a>"
            with suppress(OSError):
                self.wfile.write(CHANNEL)
                while True:
                    self.wfile.write(piece * 10_000)

        def log_message(self, *_):
            pass

    server = HttpServer(free_port(), Handler)
    yield f"http://{HOST}:{server.server_port}"
    server.stop()


@every_reader
def test_one_endless_line_in_a_pipe_is_refused_at_a_size(read, fifo, monkeypatch):
    monkeypatch.setattr(sources, "MAX_PIPE_BYTES", user_files.MB)
    write_for_ever(fifo, b"rye " * 10_000)

    with pytest.raises(UserError, match=r"limit of \d+ [KM]B"):
        read(fifo)


@every_reader
def test_a_pipe_that_nobody_writes_to_is_given_up_on(read, fifo, monkeypatch):
    monkeypatch.setattr(user_files, "SILENCE_SECONDS", 0.01)

    with pytest.raises(UserError, match="silent for the limit"):
        read(fifo)


def test_a_pipe_that_trickles_is_given_up_on(fifo, monkeypatch):
    monkeypatch.setattr(user_files, "TOTAL_SECONDS", 0)
    write_for_ever(fifo, b"a")

    with pytest.raises(UserError, match="did not end within the limit"):
        refusals(fifo)


@every_reader
def test_a_loop_of_links_is_named(read, tmp_path):
    (tmp_path / "loop").symlink_to("loop")

    with pytest.raises(UserError, match=r"loop cannot be read .*symbolic links"):
        read(tmp_path / "loop")


@pytest.mark.parametrize("read", [read_mail, files.read_guests_file, row_files.read_row_file])
def test_endless_brackets_are_refused_as_too_deep(read, tmp_path):
    (tmp_path / "deep.json").write_text("[" * 100_000 + "]" * 100_000)

    with pytest.raises(UserError, match="nested deeper"):
        read(tmp_path / "deep.json")


@pytest.mark.parametrize(
    ("read", "content", "limit"),
    [
        (env_file.read_env_file, "A=b" + " " * env_file.MAX_ENV_LINE_CHARS, "line 1.*10,000 characters"),
        (files.read_guests_file, '"Ada" ' * (files.MAX_GUESTS + 1), "limit of 10,000"),
        (row_files.read_row_file, "{}\n" * (row_files.MAX_ROWS + 1), "limit of 100,000"),
        (row_files.read_row_file, "Email,Text\na," + "b" * 2 * limits.MAX_CELL_CHARS, "row 2.*1,000,000"),
        (read_mail, '[\n{\n"body": "' + "a" * MAX_MAIL_BYTES + '"}]', "30 MB: write one object a line"),
    ],
    ids=range(5),
)
def test_too_much_of_one_thing_names_its_limit(read, content, limit, tmp_path):
    (tmp_path / "file").write_text(content)

    with pytest.raises(UserError, match=limit):
        read(tmp_path / "file")


def test_a_broken_json_document_is_one_refusal_that_names_the_line(tmp_path):
    (tmp_path / "inbox.json").write_text('[\n{\n"from": "ada@rye.example"\n"body": "Rye"\n}\n]')

    [refusal] = refusals(tmp_path / "inbox.json")

    assert refusal.startswith("Line 4:")


def test_only_an_unbroken_run_of_bad_rows_ends_a_file(tmp_path):
    most = limits.MAX_BAD_ROWS_RUNNING
    (tmp_path / "inbox.jsonl").write_text("\n".join([ROW, *["?"] * (most - 1), ROW, *["?"] * 5_000, ROW]))

    found = refusals(tmp_path / "inbox.jsonl")

    assert (found.count(None), len(found)) == (2, 2 * most + 2)
    assert "the rest was not read" in found[-1]


def test_folders_are_followed_only_so_deep(tmp_path):
    Path(tmp_path, *"a" * 2 * limits.MAX_FOLDER_DEPTH).mkdir(parents=True)

    assert "deeper than the limit of 50" in refusals(tmp_path)[0]


@pytest.mark.parametrize(
    "excess",
    ["<i></i>" * limits.MAX_HTML_TAGS, "<p" + " a='>'" * (limits.MAX_HTML_ATTRIBUTES + 1) + ">"],
    ids=["tags", "attributes"],
)
def test_html_is_cut_where_it_passes_a_limit(excess):
    assert html_to_text(f"<p>Rye</p>{excess}Salt").split() == ["Rye"]


@pytest.mark.parametrize("command", ["eval", "compare", "whatif", "guests import"])
def test_a_command_refuses_an_endless_device_in_one_line(command, tmp_path):
    assert Greenroom(tmp_path).complaint(*command.split(), "/dev/zero").startswith("/dev/zero ")


def test_an_endless_feed_without_episodes_is_refused(endless_feed):
    with pytest.raises(UserError, match=r"no whole episode .*limit of 500,000"):
        read_feed(f"{endless_feed}/tags")


def test_an_endless_feed_gives_its_first_episodes_and_says_so(endless_feed, tmp_path):
    said = Greenroom(tmp_path)("guests", "import", f"{endless_feed}/moved")

    assert "Imported 2000 episodes" in said.replace(",", "")
    assert "not read: it has more episodes than the limit of 2,000" in said


def test_the_manual_states_the_limits_that_the_code_has():
    table = (ROOT / "docs" / "mail-and-files.md").read_text(encoding="utf-8").partition("## Limits")[2]
    stated = {
        name: spell_size(value) if name.endswith("BYTES") else f"{value:,}"
        for module in (limits, download, feed, files, row_files, env_file)
        for name, value in vars(module).items()
        if name.startswith("MAX_")
    }

    assert {name for name, figure in stated.items() if not re.search(rf" {figure}\b(?!,\d)", table)} == set()
