import threading

import pytest

from greenroom.booking.calendars import web
from greenroom.booking.calendars.opening import open_calendar
from greenroom.domain.errors import UserError
from greenroom_agents.errors import Outage
from tests.booking.samples import FORTNIGHT, NEW_YORK, ics, march, meeting, own
from tests.booking.web_stand_ins import serving

HOUR = "DTSTART:20270309T100000Z DTEND:20270309T110000Z"
DAILY = f"{HOUR} RRULE:FREQ=DAILY;COUNT=3"
SECOND = "RECURRENCE-ID:20270310T100000Z DTSTART:20270310T150000Z DURATION:PT1H"


@pytest.fixture
def busy_in(tmp_path):
    def read(text):
        path = tmp_path / "mine.ics"
        path.write_text(text)
        return open_calendar(str(path), [], NEW_YORK).busy(FORTNIGHT)

    return read


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (ics(), []),
        ("\ufeff" + ics(f"{HOUR} STATUS:TENTATIVE"), [march(9, 10)]),
        (ics(f"{HOUR} STATUS:CANCELLED"), []),
        (ics(f"{HOUR} TRANSP:TRANSPARENT"), []),
        (ics(f"{HOUR} X-MICROSOFT-CDO-BUSYSTATUS:FREE"), []),
        (ics(HOUR, uid="greenroom-4"), [own("greenroom-4", march(9, 10))]),
        (ics(f"{HOUR} ATTENDEE;PARTSTAT=DECLINED:mailto:other@show.example"), [march(9, 10)]),
        (ics(f"{DAILY} EXDATE:20270310T100000Z"), [march(9, 10), march(11, 10)]),
        (ics(DAILY, SECOND), [march(9, 10), march(10, 15), march(11, 10)]),
        (ics(DAILY, f"{SECOND} STATUS:CANCELLED"), [march(9, 10), march(11, 10)]),
        (ics("DTSTART;VALUE=DATE:20270314"), [march(14, 5, hours=23)]),
        (ics("DTSTART;VALUE=DATE:20270309 DTEND;VALUE=DATE:20270309"), [march(9, 5, hours=24)]),
        (ics("DTSTART;VALUE=DATE:20270301 DTEND;VALUE=DATE:20270310"), [march(1, 5, hours=9 * 24)]),
        (ics("DTSTART:20270315T090000 DURATION:PT1H"), [march(15, 13)]),
        (ics("DTSTART;TZID=Asia/Kolkata:20270309T100000 DURATION:PT1H"), [march(9, 4.5)]),
        (ics("DTSTART;TZID=Olympus:20200309T100000 DURATION:PT1H"), []),
        (ics(HOUR) + ics(SECOND.partition(" ")[2]), [march(9, 10), march(10, 15)]),
        (
            ics("FREEBUSY:20270309T100000Z/PT1H,20270310T100000Z/PT1H").replace("VEVENT", "VFREEBUSY"),
            [march(9, 10), march(10, 10)],
        ),
    ],
)
def test_busy_times_follow_the_calendars_rules(busy_in, text, expected):
    assert busy_in(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "<html>Sign in</html>",
        ics(HOUR).removesuffix("END:VCALENDAR\r\n"),
        ics(HOUR).replace("END:VEVENT\r\n", ""),
        ics("DTSTART:tomorrow"),
        ics("SUMMARY:Timeless"),
        ics("DTSTART:20270309T100000Z DTEND:later"),
        ics(f"{HOUR} RRULE:FREQ=SOMETIMES"),
        ics(f"{HOUR} RRULE:FREQ=SECONDLY"),
        ics("DTSTART;TZID=Olympus:20270309T100000 DURATION:PT1H"),
    ],
)
def test_what_cannot_be_read_is_not_taken_as_free(busy_in, text):
    with pytest.raises(Outage, match=r"mine\.ics.*GREENROOM_CALENDAR_URL"):
        busy_in(text)


def test_busy_addresses_add_up_and_nothing_is_written_to_them():
    declined = "DTSTART:20270312T100000Z DURATION:PT1H ATTENDEE;PARTSTAT=DECLINED:mailto:Ada@show.example"
    pages = {
        "/old": (301, "", {"Location": "/work"}),
        "/work": (200, ics(SECOND.partition(" ")[2])),
        "/ical/ada%40show.example/basic.ics": (200, ics(HOUR) + ics(declined)),
    }
    methods = set()
    with serving(lambda asked: methods.add(asked.method) or pages[asked.path]) as url:
        others = [f"{url}/old".replace("http:", "webcal:"), " "]
        ours = open_calendar(f"{url}/ical/ada%40show.example/basic.ics", others, NEW_YORK)
        ours.put(meeting())
        ours.remove("greenroom-1")
        assert ours.busy(FORTNIGHT) == [march(9, 10), march(10, 15)]
    assert methods == {"GET"}


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ((404, ""), "HTTP 404"),
        ((200, "x" * 2000), "is over"),
        ((200, ics(), {"Content-Length": "900"}), "no complete answer"),
        ((302, "", {"Location": "/private-t0ken.ics"}), "in a circle"),
    ],
)
def test_a_failing_address_is_named_without_its_secret(monkeypatch, answer, words):
    monkeypatch.setattr(web, "MAX_BYTES", 1000)
    with (
        serving(lambda asked: answer) as url,
        pytest.raises(Outage, match=f"{words}.*GREENROOM_BUSY_URLS") as caught,
    ):
        open_calendar(None, [f"{url}/private-t0ken.ics"], NEW_YORK).busy(FORTNIGHT)
    assert "t0ken" not in str(caught.value)


def test_a_silent_server_is_given_up_on(monkeypatch):
    monkeypatch.setattr(web, "SILENCE_SECONDS", 0.05)
    given_up = threading.Event()
    with serving(lambda asked: (200, ics()) if given_up.wait(30) else (500, "")) as url:
        with pytest.raises(Outage, match="timed out"):
            open_calendar(f"{url}/a.ics", [], NEW_YORK).busy(FORTNIGHT)
        given_up.set()


def test_a_missing_file_is_an_outage_when_read_and_not_when_opened(tmp_path):
    ours = open_calendar((tmp_path / "not here.ics").as_uri(), [], NEW_YORK)
    with pytest.raises(Outage, match=r"not here\.ics cannot be read"):
        ours.busy(FORTNIGHT)


@pytest.mark.parametrize(
    "url",
    [
        "http://ada:s3cret@dav.example/",
        "ftp://ada:s3cret@dav.example/",
        "ada:s3cret@dav.example",
        "https://ada:s3cret/x@dav.example/",
        "https://ada@show.example:12#s3cret@dav.example/",
        "https://[s3cret",
        "https://",
        "google:",
    ],
)
def test_a_bad_address_names_its_setting_and_not_its_password(url):
    for setting, arguments in (("GREENROOM_CALENDAR_URL", (url, [])), ("GREENROOM_BUSY_URLS", (None, [url]))):
        with pytest.raises(UserError, match=setting) as caught:
            open_calendar(*arguments, NEW_YORK)
        assert "s3cret" not in str(caught.value)
