import pytest

from greenroom.show import feed
from greenroom.show.feed import read_feed
from tests.show.test_feed import item, rss
from tests.support.web_stand_ins import serving


def names_in(tmp_path, *items):
    (tmp_path / "feed.xml").write_bytes(rss(*items))
    return [each.name for each in read_feed(str(tmp_path / "feed.xml")).episodes]


@pytest.mark.parametrize(
    ("title", "notes", "guests"),
    [
        ("Fog with Mina Okoro", "We speak to Cold Harbour novelist Mina Okoro about tides.", "Mina Okoro"),
        ("Fog with Mina Okoro", "I chat to Motown legend Mina Okoro.", "Mina Okoro"),
        ("Fog", "We're joined by Medlane co-founder Rosa Keane.", "Rosa Keane"),
        ("Baking with Dutch Ovens", "I talk to Ada Quill about Dutch Ovens.", "Ada Quill"),
        ("Selling to hospitals", "Rosa Keane is VP of sales at Medlane.", "Rosa Keane"),
        ("Night ferries", "Rosa Keane spent ten years at sea. Now she draws timetables.", "Rosa Keane"),
        ("Night ferries", "Cold Harbour is a small port. It has one ferry.", None),
        ("Cats (ft. Colin Brandt / Tessa Marlow)", "", "Colin Brandt and Tessa Marlow"),
        ("Cats with Ada Quill & Bob Marsh & Cy Reed", "", "Ada Quill, Bob Marsh and Cy Reed"),
    ],
)
def test_every_guest_is_found_and_no_book_or_firm(tmp_path, title, notes, guests):
    assert names_in(tmp_path, item(title, notes)) == [guests]


def test_a_declared_guest_may_be_laid_out_in_any_way(tmp_path):
    person = '<podcast:person href="a" role = "Guest">\n <![CDATA[ Rosa Keane ]]>\n</podcast:person>'

    assert names_in(tmp_path, item("Fog", extra=person)) == ["Rosa Keane"]


def test_a_contributor_to_every_episode_is_no_guest(tmp_path):
    def credited(*names):
        tag = '<contributor xmlns="http://www.w3.org/2005/Atom"><name>{}</name></contributor>'
        return item("Fog", extra="".join(map(tag.format, names)))

    items = credited("Pia Sound", "Rosa Keane"), credited("Pia Sound", "Sam Baker"), credited("Pia Sound")

    assert names_in(tmp_path, *items) == ["Rosa Keane", None, None]


def page(title, following):
    return rss(
        f'<link xmlns="http://www.w3.org/2005/Atom" rel="next" href="{following}"/>', item(title)
    ).decode()


@pytest.mark.parametrize(
    ("last_link", "cut_because"), [("1", ""), ("gone", "HTTP 404"), ("file:///no-such-page.xml", "elsewhere")]
)
def test_pages_are_followed_with_the_login_and_a_broken_link_is_reported(last_link, cut_because):
    pages = {"/1": page("Rye", "2"), "/2": page("Salt", last_link)}

    def answer(asked):
        return (
            (200, pages[asked.path]) if asked.path in pages and asked.headers["Authorization"] else (404, "")
        )

    with serving(answer) as url:
        read = read_feed(url.replace("//", "//ada:s3cret@") + "/1")

    assert [each.title for each in read.episodes] == ["Rye", "Salt"]
    assert cut_because in read.cut_because and bool(cut_because) == bool(read.cut_because)
    assert "s3cret" not in read.cut_because


def test_endless_pages_end_at_the_limit(monkeypatch):
    monkeypatch.setattr(feed, "MAX_PAGES", 3)

    with serving(lambda asked: (200, page(asked.path, f"{asked.path}1"))) as url:
        read = read_feed(f"{url}/1")

    assert (len(read.episodes), "3 pages" in read.cut_because) == (3, True)
