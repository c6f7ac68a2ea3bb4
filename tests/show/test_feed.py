import gzip
import json
import threading
from datetime import date
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from xml.sax.saxutils import escape

import pytest

from greenroom.base import user_files
from greenroom.base.errors import UserError
from greenroom.show import download
from greenroom.show.feed import read_feed
from tests.support.shared import shared_data


def item(title, notes="", extra=""):
    return f"<item><title>{escape(title)}</title><description>{escape(notes)}</description>{extra}</item>"


def rss(*items):
    return (
        '<?xml version="1.0"?><rss version="2.0" xmlns:podcast="https://podcastindex.org/namespace/1.0" '
        'xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"><channel><title>Crumb</title>'
        "<itunes:author>Sam Baker</itunes:author><description>All about bread.</description>"
        f"{''.join(items)}</channel></rss>"
    ).encode()


FEED = rss(
    item("Ep. 1: Ada Quill on Rye", "<p>Why rye needs acid.</p>", "<pubDate>2 Mar 2026 10:00 GMT</pubDate>"),
    item("Ep. 2: Salt with Bob Marsh", "", "<pubDate>9 Mar 2026 10:00 GMT</pubDate><category>sea</category>"),
)


@pytest.fixture
def read(tmp_path):
    def read_saved(content):
        (tmp_path / "feed.xml").write_bytes(content)
        return read_feed(str(tmp_path / "feed.xml"))

    return read_saved


@pytest.fixture
def site():
    finished = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path == "/silent":
                finished.wait()
                return
            self.send_response({"/feed": 200, "/endless": 200, "/moved": 301}.get(self.path, 404))
            self.send_header("Location", "/feed")
            self.end_headers()
            try:
                self.wfile.write(FEED)
                while self.path == "/endless":
                    self.wfile.write(b" " * 1000)
            except OSError:
                pass

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    yield f"http://127.0.0.1:{server.server_port}"
    finished.set()
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize("content", [FEED, gzip.compress(FEED), FEED.decode().encode("utf-16")], ids=range(3))
def test_a_feed_gives_the_show_and_its_episodes_newest_first(read, content):
    feed = read(content)

    assert (feed.title, feed.author, feed.description) == ("Crumb", "Sam Baker", "All about bread.")
    assert [(each.name, each.date, each.topics, each.summary) for each in feed.episodes] == [
        ("Bob Marsh", date(2026, 3, 9), ("Salt", "sea"), ""),
        ("Ada Quill", date(2026, 3, 2), ("Rye",), "Why rye needs acid."),
    ]


@pytest.mark.parametrize(
    ("title", "notes", "guest"),
    [
        ("#212 – Ada Quill: Rye, Acid and Time", "Ada Quill is a baker and writer.", "Ada Quill"),
        ("The Science of Rye | Dr. Ada Quill", "", "Ada Quill"),
        ("S2E4 Dark Loaves (feat. Ada van der Quill)", "", "Ada van der Quill"),
        ("Ada Quill and Bob O'Marsh on Salt", "", "Ada Quill and Bob O'Marsh"),
        ("Rye With Master Baker Ada Quill", "How a master baker works.", "Ada Quill"),
        ("Rye with Ada", "We talk to Ada Quill about rye.", "Ada Quill"),
        ("Dark Loaves", "Sam is joined by food historian Ada Quill.", "Ada Quill"),
        ("Dark Loaves", "Ada Quill, author of Rye, talks with Bob Marsh about acid.", "Ada Quill"),
        ("Dark Loaves", "Our guest this week is Ada Quill.", "Ada Quill"),
        ("Ada Quill", "Ada Quill joins us to talk about rye.", "Ada Quill"),
        ("Dark Loaves", "All about rye.", None),
        ("Working with Wild Yeast", "How to keep wild yeast alive.", None),
        ("Your Questions with Sam Baker", "", None),
        ("Season Two Trailer", "", None),
        ("Baking with Julia Child's Recipes", "", None),
    ],
)
def test_the_guest_is_found_in_the_title_or_the_notes(read, title, notes, guest):
    assert read(rss(item(title, notes))).episodes[0].name == guest


def test_guests_that_the_feed_declares_are_believed(read):
    people = (
        '<podcast:person role="guest">Ada</podcast:person><podcast:person role="host">Sam</podcast:person>'
    )

    assert read(rss(item("Bob Marsh on Rye", extra=people))).episodes[0].name == "Ada"


def test_a_feed_that_is_cut_short_gives_its_whole_episodes(read):
    assert [each.name for each in read(FEED[: FEED.index(b"Marsh") + 2]).episodes] == ["Ada Quill"]


@pytest.mark.parametrize(
    "content", [b"", b"<html><title>Crumb</title></html>", bytes(range(256))], ids=range(3)
)
def test_what_is_no_feed_is_an_error_that_says_where_to_find_one(read, content):
    with pytest.raises(UserError, match=r"feed\.xml is not an RSS or Atom feed"):
        read(content)


def test_a_missing_file_is_an_error(tmp_path):
    with pytest.raises(UserError, match=r"gone\.xml cannot be read"):
        read_feed(str(tmp_path / "gone.xml"))


@pytest.mark.parametrize("path", ["/moved", "/endless"])
def test_a_feed_is_fetched_through_a_redirect_and_up_to_the_size_limit(site, monkeypatch, path):
    monkeypatch.setattr(download, "MAX_FEED_BYTES", 10_000)

    assert len(read_feed(site + path).episodes) == 2


def test_a_silent_server_is_given_up_on(site, monkeypatch):
    monkeypatch.setattr(user_files, "SILENCE_SECONDS", 0.05)

    with pytest.raises(UserError, match="silent for the limit"):
        read_feed(f"{site}/silent")


def test_an_http_error_is_reported_without_the_feeds_secret(site):
    with pytest.raises(UserError, match="HTTP 404") as error:
        read_feed(f"{site.replace('//', '//sam:secret@')}/gone?token=secret")

    assert "secret" not in str(error.value)


@pytest.mark.parametrize("name", ["se-radio", "rykerr-medical"])
def test_real_feeds_give_the_model_labelled_guest_nine_times_in_ten(name):
    labels = json.loads(Path(__file__).with_name("feed_guests.json").read_text("utf-8"))[name]
    episodes = read_feed(str(shared_data(f"feeds/{name}.xml"))).episodes
    pairs = [(episode.name, label) for episode, label in zip(episodes, labels, strict=True)]

    right = [(found or "").replace("’", "'") == label for found, label in pairs if label]

    assert sum(right) >= 0.9 * len(right)
    assert [found for found, label in pairs if found and not label] == []
