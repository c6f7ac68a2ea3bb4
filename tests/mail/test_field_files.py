"""Files modelled on public bug reports of other programs. They are model-written and model-labelled."""

import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from greenroom.booking.calendars.opening import open_calendar
from greenroom.cli.views.triage import preview_record
from greenroom.domain.times.slots import Span
from greenroom.judging.preview import preview
from greenroom.mail.files.sources import read_paths
from greenroom.mail.reading.reader import MailReader
from greenroom.show.feed import read_feed
from greenroom.wiring.features import Settings
from greenroom.wiring.parts import Parts
from greenroom_agents.contracts import Show
from greenroom_agents.embeddings import LocalEmbedder, MemoryVectorStore, StoredEmbeddings
from greenroom_agents.local import local_agents
from greenroom_agents.preferences import read_preferences
from tests.mail.mails import raw_mail
from tests.support.web_stand_ins import serving

FIELD = Path(__file__).with_name("field")
EXPECTED = [json.loads(line) for line in (FIELD / "expected.jsonl").read_text("utf-8").splitlines()]
NOW = datetime(2026, 12, 31, 9, tzinfo=UTC)
SHOW = Show(preferences=FIELD.with_name("field_preferences.md").read_text("utf-8"), today=NOW.date())
CRYPTO = "I would love to come on your podcast and talk about why NFTs and crypto tokens are about to boom."


def lines_for(command):
    return [
        pytest.param(row["file"], row["expect"], id=row["file"])
        for row in EXPECTED
        if row["command"] == command
    ]


def first_in(path):
    return next(read_paths([path], MailReader()))


@pytest.fixture(scope="module")
def triage(tmp_path_factory):
    agents = local_agents(StoredEmbeddings(LocalEmbedder(), MemoryVectorStore()))
    policy = Parts(Settings(GREENROOM_HOME=tmp_path_factory.mktemp("home"))).policy
    return lambda incoming: preview_record(preview(incoming, agents, SHOW, policy, NOW)).model_dump()


@pytest.mark.parametrize(("name", "expect"), lines_for("triage"))
def test_each_file_is_triaged_as_expected(triage, name, expect):
    incoming = first_in(FIELD / name)
    # Most have no date, which alone would send them to a person.
    found = triage(replace(incoming, mail=incoming.mail.model_copy(update={"imported": False})))

    for key, wanted in expect.items():
        if key == "text_has":
            assert wanted in found["text"]
        elif key == "sender_not":
            assert found["sender"] != wanted
        else:
            assert found[key] in (wanted if isinstance(wanted, list) else [wanted])


@pytest.mark.parametrize(("name", "expect"), lines_for("guests import"))
def test_each_feed_gives_its_guests(name, expect):
    names = " and ".join(each.name for each in read_feed(str(FIELD / name)).episodes)

    assert names.split(" and ") == expect["names_have"]


def test_a_paged_feed_gives_the_guests_of_both_pages():
    with serving(lambda asked: (200, (FIELD / asked.path[1:]).read_text("utf-8"))) as url:
        episodes = read_feed(f"{url}/feed-paged-1.xml").episodes

    assert [each.name for each in episodes] == ["Rosa Keane", "Colin Brandt"]


@pytest.mark.parametrize(
    ("names", "day"),
    [(["until-date"], 5), (["all-day-zone"], 5), (["custom-zone-1", "custom-zone-2"], 5), (["same-uid"], 6)],
)
def test_each_calendar_is_busy_through_the_recording_hours(names, day):
    calendar = open_calendar(
        None, [str(FIELD / f"calendar-{name}.ics") for name in names], ZoneInfo("Europe/London")
    )
    hours = Span(datetime(2027, 1, day, 10, tzinfo=UTC), datetime(2027, 1, day, 16, tzinfo=UTC))

    busy = calendar.busy(Span(NOW, NOW + timedelta(days=14)))

    assert any(each.start <= hours.start and hours.end <= each.end for each in busy)


@pytest.mark.parametrize(("name", "subject"), [("not-yet-covered", "sewers"), ("subheading", "Landfills")])
def test_each_preference_file_wants_what_it_says(name, subject):
    read = read_preferences((FIELD / f"preferences-{name}.md").read_text("utf-8"))

    assert (subject in str(read.wanted), subject in str(read.unwanted)) == (True, False)
    assert read.unwanted[0].startswith("Crypto")


@pytest.mark.parametrize(
    ("name", "content", "doubts"),
    [
        ("a.eml", raw_mail(CRYPTO, headers="Date: 30 Dec 2026 10:00 +0000"), []),
        ("a.eml", raw_mail(CRYPTO), ["unknown-age"]),
        ("a.eml", raw_mail(CRYPTO, headers="Date: 30 Dec 2036 10:00 +0000"), ["unknown-age"]),
        (
            "a.eml",
            raw_mail(CRYPTO, headers="Date: 30 Dec 2026 10:00\nReceived: by a; 1 May 2026 10:00"),
            ["old"],
        ),
        ("a.csv", f"Created,Email,Pitch\n2026-12-30,al@post.example,{CRYPTO}".encode(), []),
        ("a.csv", f"Created,Email,Pitch\nlast spring,al@post.example,{CRYPTO}".encode(), ["unknown-age"]),
        ("a.csv", f"from,subject,body\nal@post.example,Guest,{CRYPTO}".encode(), ["unknown-age"]),
        ("a.jsonl", json.dumps({"from": "al@post.example", "body": CRYPTO}).encode(), []),
        (
            "a.jsonl",
            json.dumps({"from": "al@post.example", "body": CRYPTO, "date": "?"}).encode(),
            ["unknown-age"],
        ),
        (
            "a.jsonl",
            json.dumps({"from": "al@post.example", "body": CRYPTO, "created": "2025-01-02"}).encode(),
            ["old"],
        ),
    ],
    ids=range(10),
)
def test_only_saved_mail_that_is_known_to_be_new_is_declined_unseen(triage, tmp_path, name, content, doubts):
    (tmp_path / name).write_bytes(content)

    found = triage(first_in(tmp_path / name))

    assert (list(found["doubts"]), found["route"]) == (doubts, "review" if doubts else "auto-decline")


@pytest.mark.parametrize(
    "text",
    [
        "Love the podcast, thanks for making it, and I would be so happy to be a guest for a chat about DNS outages.",
        "I am a huge fan of the show and it would be an honour to join you, maybe on Postgres vacuum and backups?",
        "Would love to be a guest. I was thinking of talking about incident reviews, if you would be kind enough.",
        "I represent Petra Voss, a thought leader in observability and on-call practices. She would be a great guest.",
        "I'm an SRE and would love to be a guest. Happy to cover Kubernetes, Postgres or any topic you want.",
        "My client Petra Voss, a Kubernetes guru, would love to be a guest. She runs the platform team at Queuely.",
    ],
    ids=range(6),
)
def test_a_wanted_subject_is_not_lost_among_courtesies_or_for_one_stock_phrase(triage, text):
    assert triage(MailReader().read(raw_mail(text), "live"))["route"] == "review"


@pytest.mark.parametrize(
    ("subject", "text", "kind"),
    [
        (
            "Podcast guest interview",
            "A new event has been scheduled.\nWhat\nGuest interview\nWhen\nMonday 10:00",
            "other",
        ),
        (
            "Canceled: Guest interview",
            "The event below has been canceled.\nInvitee: Ines\nDate/Time: 3pm Tue",
            "other",
        ),
        ("Ines has booked a podcast interview", "Date: 12 January\nTime: 10:00\nLocation: Zoom", "other"),
        (
            "Guest idea",
            "I'd love to be a guest and talk about the call that was booked for 3:00 in our outage.",
            "pitch",
        ),
        ("", "Job: Storage engineer\nWorking title: Tracing latency spikes", "pitch"),
        ("", "Company: Parcel Ltd\nAreas of expertise: storage, firmware", "pitch"),
    ],
    ids=range(6),
)
def test_a_schedulers_notice_is_no_pitch_and_a_terse_form_is(triage, subject, text, kind):
    assert triage(MailReader().read(raw_mail(text, subject=subject), "live"))["kind"] == kind


@pytest.mark.parametrize(
    ("sender", "subject", "text", "guest"),
    [
        (
            "Omar Pell",
            "Guest request: Petra Voss",
            "Maintains pgvault. Great speaker on replication.",
            "Petra Voss",
        ),
        (
            "Omar Pell",
            "Please interview Petra Voss",
            "Nobody knows more about Postgres backups.",
            "Petra Voss",
        ),
        (
            "Jan van der Berg",
            "Guest",
            "I'd love to talk about:\n- Scaling Kafka\n- Hiring Rust people",
            "Jan van der Berg",
        ),
        ("Ana Souza e Silva", "Guest", "I'd love to talk about:\n- Taming Legacy code", "Ana Souza e Silva"),
        (
            "Luis de la Cruz y Mora",
            "Guest",
            "I'd love to talk about:\n- Taming Legacy code",
            "Luis de la Cruz y Mora",
        ),
    ],
    ids=range(5),
)
def test_the_guest_is_the_person_offered(triage, sender, subject, text, guest):
    raw = raw_mail(text, sender=f"{sender} <a@post.example>", subject=subject)

    assert triage(MailReader().read(raw, "live"))["guest_name"] == guest
