import json
from datetime import date

import pytest

from greenroom.base.errors import UserError
from greenroom.show.files import MAX_PREFERENCES_BYTES, read_guests_file, read_preferences_file
from greenroom_agents.contracts import RecentGuest

PREFERENCES = "# Wanted\n- Café owners who’ve failed – and say why\n"
ZOE = RecentGuest(name="Zoë", date=date(2026, 3, 25), topics=("rye", "salt"))
ENTRY = '{"name": "Zoë", "date": "2026-03-25", "topics": ["rye", "salt"]}'


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "saved"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def dated(*dates):
    return json.dumps([{"name": f"Guest {number}", "date": each} for number, each in enumerate(dates)])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_preferences_read_the_same_in_any_encoding(saved, encoding, line_end):
    assert read_preferences_file(saved(PREFERENCES.replace("\n", line_end).encode(encoding))) == PREFERENCES


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\xef\xbb\xbf \n", "is empty"),
        (b"{\\rtf1 Wanted}", "RTF"),
        (b"PK\x03\x04", "Word"),
        (bytes(range(256)), "binary"),
        (b"x" * (MAX_PREFERENCES_BYTES + 1), "limit of 100 KB"),
    ],
    ids=range(5),
)
def test_unusable_preferences_name_the_file_and_the_cause(saved, content, cause):
    with pytest.raises(UserError, match=f"saved .*{cause}"):
        read_preferences_file(saved(content))


@pytest.mark.parametrize("read", [read_preferences_file, read_guests_file])
def test_a_missing_file_or_a_folder_says_what_to_do(tmp_path, read):
    with pytest.raises(UserError, match="gone is missing: create it"):
        read(tmp_path / "gone")
    with pytest.raises(UserError, match="cannot be read"):
        read(tmp_path)


@pytest.mark.parametrize(
    "content",
    [
        f"[{ENTRY}]".encode("utf-16"),
        ENTRY,
        f'{{"name": "My show", "Recent Guests": [{ENTRY}], "hosts": ["Sam"]}}',
        f'{{"data": {{"guests": [{ENTRY}]}}}}',
        f'[{{}}, null, "", {ENTRY}, {{"name": " ", "topics": []}}]',
        f"```json\n// Past guests\n[{ENTRY}, /* more soon */]\n```",
        '[{"Guest Name": " Zoë ", "DATE": "25 March 2026", "Topics": "rye, salt"}]',
        '{"Zoë": {"date": "2026-03-25", "topics": "rye; salt"}}',
    ],
)
def test_guests_read_the_same_however_they_are_written(saved, content):
    assert read_guests_file(saved(content)) == (ZOE,)


@pytest.mark.parametrize(
    "spelling",
    [
        *("2026/3/25", "25.03.26", "3/25/2026", "March 25th, 2026", "25-Mar-2026"),
        *("2026-03-25T23:30:00-08:00", "Wed, 25 Mar 2026 10:00:00 EST", 20260325, 46106, 1774440000),
        *("2026年3月25日", "25. 3. 2026", "25 / 03 / 2026", "2026.03.25", "2026 03 25"),
    ],
)
def test_a_date_is_read_in_any_unambiguous_spelling(saved, spelling):
    assert read_guests_file(saved(dated(spelling)))[0].date == date(2026, 3, 25)


@pytest.mark.parametrize(
    ("other", "meant"), [("25/12/2025", date(2026, 2, 1)), ("12/25/2025", date(2026, 1, 2))]
)
def test_another_date_in_the_file_settles_day_and_month(saved, other, meant):
    assert read_guests_file(saved(dated("01/02/2026", other)))[0].date == meant


@pytest.mark.parametrize("spelling", ["2026-03", "March 2026", "3/2026"])
def test_a_month_alone_is_its_first_day(saved, spelling):
    assert read_guests_file(saved(dated(spelling)))[0].date == date(2026, 3, 1)


def test_guests_come_newest_first_and_undated_last(saved):
    guests = read_guests_file(saved(dated(None, "2025-01-01", "2026-01-01", "TBD")))

    assert [guest.name for guest in guests] == ["Guest 2", "Guest 1", "Guest 0", "Guest 3"]


def test_a_new_show_has_an_empty_list(saved):
    assert read_guests_file(saved("[]")) == ()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (dated("2026-01-01", "01/02/2026"), "entry 2 .*01/02/2026.*2026-02-01 or 2026-01-02"),
        (dated("01/02/2026", "25/12/2025", "12/25/2025"), "entry 1 .*day first or month first"),
        (dated("2026-02-30"), "entry 1 .*not a date"),
        (dated("March 5"), "has no year"),
        ('[{"name": "A"}\n {"name": "B"}]', "line 2, column 2"),
        ("[{“name”: “A”}]", "straight double quotes"),
        ('[{"name": "A"}', "ends too early"),
        ('[{"name": "A"}, {"topics": ["rye"]}]', "entry 2, has no name"),
        ("[7]", "entry 1, is not a guest"),
        ('"Ada"', "not a list of guests"),
        ("[" * 100_000, "nested deeper"),
    ],
    ids=range(11),
)
def test_broken_or_ambiguous_guests_name_the_place(saved, content, message):
    with pytest.raises(UserError, match=f"saved.*{message}"):
        read_guests_file(saved(content))


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("koi8_r", "Истории о том, как устроены порты и кто в них работает."),
        ("cp1253", "Ιστορίες για τα λιμάνια και τους ανθρώπους που δουλεύουν εκεί."),
        ("cp949", "항구와 그곳에서 일하는 사람들에 관한 이야기입니다."),
    ],
)
def test_preferences_in_another_script_are_read_in_its_own_encoding(tmp_path, encoding, text):
    (tmp_path / "preferences.md").write_bytes(text.encode(encoding))
    assert read_preferences_file(tmp_path / "preferences.md") == text + "\n"
