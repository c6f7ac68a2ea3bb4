"""Saved mail is declined unseen only if its writer, its age and its place in the inbox are all known."""

import base64
import json
from datetime import UTC, datetime
from email.message import EmailMessage

import pytest

from greenroom.domain.doubts import PriorContact, find_doubts
from greenroom.mail.files import large_mail
from greenroom.mail.files.sources import read_paths
from greenroom.mail.reading.reader import MailReader
from greenroom_agents.contracts import Extraction, Kind, Scores, Sorting
from tests.mail.mails import HOST, PITCH, raw_mail

NOW = datetime(2026, 12, 31, 9, tzinfo=UTC)
TODAY, ZOE = "2026-12-31 08:00:00", "zoe@rye.example"
IN_A_MAILDIR = f"cur/{NOW.timestamp():.0f}.M1.host:2,"


@pytest.fixture
def read(tmp_path):
    def read(name, content, named=None):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        [found] = read_paths([tmp_path / (name if named is None else named)], MailReader([HOST]))
        return found.mail

    return read


def fate(mail):
    """Where it was filed, or else the doubts about answering it."""
    extraction = Extraction.model_construct(guest_name="Ada Quill", insufficient_pitch=False)
    scores = Scores.model_construct(topic_overlap_score=0)
    doubts = find_doubts(
        mail, Sorting.model_construct(kind=Kind.PITCH, sure=True), extraction, scores, PriorContact(), NOW
    )
    return mail.filed_as or " ".join(doubts)


def saved(header="X-Other: 1"):
    return b"From - Thu Dec 31 08:00:00 2026\n" + raw_mail(headers=header)


def table(cells):
    return f"{','.join(cells)},Pitch\n{','.join(cells.values())},{PITCH}\n"


@pytest.mark.parametrize("named", [None, ""])
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *[
            (name, "")
            for name in ("Inbox", "inbox.mbox", "INBOX.mbox/mbox", "a.eml", f"Maildir/{IN_A_MAILDIR}S")
        ],
        *[("Junk", "spam"), ("INBOX.Spam", "spam"), ("Trash-1", "deleted"), ("Trash/1.eml", "deleted")],
        *[
            (name, "unknown-folder")
            for name in ("Outbox", "Courrier ind&AOk-sirable", "Inbox.sbd/Done", "Rusl.mbox")
        ],
        (f".Rusl/{IN_A_MAILDIR}S", "unknown-folder"),
        (f"Maildir/{IN_A_MAILDIR}RS", "already-answered"),
    ],
)
def test_only_the_inbox_or_a_mailbox_that_was_named_holds_waiting_mail(read, tmp_path, name, named, expected):
    (tmp_path / "new").mkdir()
    if named is None and expected == "unknown-folder":
        expected = ""

    assert fate(read(name, saved(), named)) == expected


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("X-Mozilla-Status: 0001", ""),
        ("X-Mozilla-Status: 0003", "already-answered"),
        ("X-Status: A", "already-answered"),
        ("X-Evolution: 00000003-0010", ""),
        ("X-Evolution: 00000001-0011", "already-answered"),
        ("X-Evolution: 00000001-0002", "deleted"),
        ("X-Spam-Flag: YES", "unknown-folder"),
        ("X-Gmail-Labels: Archived,Opened", "unknown-folder"),
    ],
)
def test_a_mail_programs_flags_count(read, header, expected):
    assert fate(read("Inbox", saved(header))) == expected


def test_takeouts_labels_say_more_than_its_files_name(read):
    assert fate(read("All mail Including Spam and Trash.mbox", saved("X-Gmail-Labels: Inbox,Unread"))) == ""


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ({}, ""),
        ({"id": "food-001", "kind": "spam", "label": "decline", "topic_fit": 0.25}, ""),
        ({"date": TODAY, "labelIds": ["INBOX", "UNREAD", "CATEGORY_PERSONAL"]}, ""),
        ({"headers": [{"name": "Date", "value": TODAY}]}, ""),
        ({"internalDate": "1781400000000"}, "old"),
        *[
            ({key: when}, "unknown-age")
            for key, when in [("ts", 1781400000), ("when", "in spring"), ("x", "14.06.2026")]
        ],
        ({"meta": {"seen": "2026-06-14T10:00:00Z"}}, "unknown-age"),
        ({"date": TODAY, "labelIds": ["SPAM"]}, "spam"),
        ({"date": TODAY, "isAnswered": True}, "unknown-folder"),
    ],
)
def test_json_is_new_only_without_any_trace_of_a_past(read, more, expected):
    assert fate(read("a.jsonl", json.dumps({"from": ZOE, "body": PITCH, **more}))) == expected


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"Timestamp": TODAY, "Free from": "2027-02-01", "Phone": "2125551234", "Status": "New"}, ""),
        ({"Last modified": TODAY}, "unknown-age"),
        ({"Eingegangen": "3. März 2026", "Exported at": TODAY}, "unknown-age"),
        ({"Eingegangen": "3. März 2026", "Date": TODAY}, "unknown-age"),
        ({"Created": TODAY, "Status": "trash"}, "deleted"),
        ({"Created": TODAY, "Status": "Dealt with"}, "unknown-folder"),
        ({"Created": TODAY, "Estado": "spam"}, "unknown-folder"),
    ],
)
def test_a_row_with_an_unexplained_date_or_status_goes_to_a_person(read, cells, expected):
    assert fate(read("a.csv", table({"Email": ZOE, **cells}))) == expected


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"What is the best email to reach you at?": ZOE, "Referrer's email": "al@ref.example"}, ""),
        ({"Email of someone who can vouch for you": ZOE}, "no-address"),
        ({"PayPal email": ZOE}, "no-address"),
        ({"Your landlord's email": ZOE}, "indirect-sender"),
        ({"Guest email": ZOE, "Contact": "pat@agency.example"}, "indirect-sender"),
        ({"Email": ZOE, "Correo de tu representante": "pat@agency.example"}, "indirect-sender"),
    ],
)
def test_an_address_is_sure_only_if_it_is_plainly_the_writers(read, cells, expected):
    assert fate(read("a.csv", table({"Timestamp": TODAY, **cells}), named="")) == expected


@pytest.mark.parametrize(
    ("name", "content", "answer"),
    [
        ("a.csv", f"From,Body,Topic\n{ZOE},Hello,Rye", "Topic: Rye"),
        ("a.jsonl", json.dumps({"email": ZOE, "body": "Hello", "topic": "Rye"}), "topic: Rye"),
        (
            "a.jsonl",
            json.dumps({"from": ZOE, "body": "Hello", "id": 1, "why": "x", "On what?": "Rye"}),
            "On what?: Rye",
        ),
    ],
)
def test_a_body_does_not_hide_the_other_answers(read, name, content, answer):
    assert read(name, content).text == f"Hello\n\n{answer}"


@pytest.mark.parametrize(
    "header",
    [
        "Respondent ID,Start Date,Contact info,,Your pitch\n,,Name,Email Address,Open-Ended Response",
        "Respondent ID,Start Date,Your name,Your email,Your pitch\n,,Response,Response,Response",
        "ResponseId,StartDate,Q1,Q2,Q3\nResponse ID,Start Date,Your name,Your email,Your pitch\n"
        + ",".join(['"{""ImportId"":""QID""}"'] * 5),
    ],
)
def test_a_header_of_several_rows_is_one_header(read, header):
    mail = read("a.csv", f"{header}\n1,{TODAY},Zoë Quill,{ZOE},{PITCH}\n")

    assert (mail.sender, mail.sender_name, mail.text, fate(mail)) == (ZOE, "Zoë Quill", PITCH, "")


@pytest.mark.parametrize("is_multipart", [False, True])
@pytest.mark.parametrize(
    ("transfer", "encode"),
    [
        *[("7bit", base64.encodebytes), ("8bit", base64.b64encode)],
        *[("quoted-printable", base64.b64encode), ("base64", base64.b64encode)],
    ],
)
def test_the_words_around_pasted_pictures_survive_in_a_mail_over_the_limit(
    read, monkeypatch, transfer, encode, is_multipart
):
    monkeypatch.setattr(large_mail, "MAX_MAIL_BYTES", 50_000)
    monkeypatch.setattr(large_mail, "_KEPT_OF_A_PART", 20_000)
    picture = f'<img src="data:image/png;base64,{encode(bytes(range(256)) * 200).decode()}">'
    built = EmailMessage()
    built["From"] = ZOE
    built.set_content(
        f"<p>Hello.</p>{picture}<p>Tuesday</p>{picture}<p>works.</p>", subtype="html", cte=transfer
    )
    if is_multipart:
        built.make_mixed()

    assert read("a.eml", built.as_bytes()).text.split() == ["Hello.", "Tuesday", "works."]


def test_the_words_after_a_pasted_picture_survive_in_a_mail_under_the_limit(read):
    html = f'<img src="data:image/png;base64,{"A" * 6_000_000}"><p>Tuesday works.</p>'

    assert read("a.eml", raw_mail(html, headers="Content-Type: text/html")).text == "Tuesday works."


def test_a_plain_folder_called_new_is_no_maildir(read):
    assert fate(read("new/a.eml", saved(), "new")) == ""
