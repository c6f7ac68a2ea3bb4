"""Whatever a form calls its fields, the answer goes to whoever filled it in, and its age is known."""

import json
from datetime import UTC, datetime

import pytest

from greenroom.domain.mail import SenderSource
from greenroom.mail.files.sources import read_paths
from greenroom.mail.reading.reader import MailReader
from tests.mail.mails import PITCH, read

ADDRESS, NAME = "zoe@rye.example", "Zoë Quill"


def row(fields):
    return MailReader().read_fields({"Pitch": PITCH, **fields}, "form").mail


@pytest.mark.parametrize(
    "label",
    [
        *("Submitted on", "Created", "Date Created", "Entry Date", "Completion time", "Submit Date (UTC)"),
        *("created_at", "receivedDateTime", "Zeitstempel", "Submission Date", "Date submitted", "Added Time"),
    ],
)
@pytest.mark.parametrize(
    "written",
    [
        "Jun 21, 2025",
        "21 June 2025 at 3:04 pm",
        "Saturday, June 21st, 2025",
        "21-Jun-25",
        "6/21/25 9:00",
        "45829",
    ],
)
def test_a_date_is_found_however_it_is_headed_and_written(label, written):
    mail = row({"Email": ADDRESS, label: written})

    assert (mail.date.date().isoformat(), mail.text) == ("2025-06-21", PITCH)


def test_a_time_to_the_second_dates_a_row_under_any_heading():
    mail = row({"Email": ADDRESS, "Aikaleima": "2025/06/21 1:36:48 p.m. GMT+5:30"})

    assert mail.received_at == datetime(2025, 6, 21, 8, 6, 48, tzinfo=UTC)


@pytest.mark.parametrize(
    "fields",
    [{"Date of birth": "21/06/1980"}, {"Preferred date": "2027-01-05"}, {"Date": "June"}, {"Time": "10:00"}],
)
def test_other_dates_stay_answers(fields):
    mail = row({"Email": ADDRESS, **fields})

    assert (mail.date, next(iter(fields.values())) in mail.text) == (None, True)


@pytest.mark.parametrize(
    "fields",
    [
        {"Hi! What's your full name?": NAME},
        {"Name - First Name": "Zoë", "Name - Last Name": "Quill"},
        {"Name (First)": "Zoë", "Name (Last)": "Quill"},
        {"Name": "Zoë", "Surname": "Quill"},
        {"Company name": "Rye Ltd", "First and last name *": NAME},
        {"Your podcast's name": "Crumb", "Your name, as we should say it": NAME},
        {"name": {"first": "Zoë", "last": "Quill"}},
    ],
)
def test_the_name_is_found_however_it_is_asked_for(fields):
    assert row({"Email": ADDRESS, **fields}).sender_name == NAME


@pytest.mark.parametrize(
    "other",
    [
        "Referrer email",
        "How did you hear of us? (email)",
        "Your assistant's email",
        "Email of a friend",
        "Send to email",
    ],
)
def test_somebody_elses_address_is_never_answered(other):
    assert row({other: "al@ref.example", "Where can we email you?": ADDRESS}).sender == ADDRESS
    assert row({other: "al@ref.example", "Where can we email you?": ""}).sender == ""


@pytest.mark.parametrize(
    "fields",
    [
        {"Second email": "al@ref.example", "Your best email": ADDRESS},
        {"Email": "zoe@@rye", "Other email": ADDRESS},
        {"Sähköposti": ADDRESS},
    ],
)
def test_an_address_that_had_to_be_picked_is_left_to_a_person(fields):
    assert (row(fields).sender, row(fields).sender_source) == (ADDRESS, SenderSource.FORM)


@pytest.mark.parametrize(
    "typed",
    [
        *(
            "zoe. quill@rye.example",
            "zoe quill@rye.example",
            "zoe,quill@rye.example",
            "Zoe Quill@rye.example",
        ),
        *("zoe@quill@rye.example", "zoe@rye.exam ple", "zoe@rye.co,uk", "zoe@gmail", "zoe@rye.co. uk"),
    ],
)
def test_a_mistyped_address_is_shown_and_not_guessed_at(typed):
    mail = row({"Email": typed})

    assert (mail.sender, typed in mail.text) == ("", True)
    assert read(f"Email: {typed}\n{PITCH}", sender="noreply@forms.example").sender == "noreply@forms.example"


@pytest.mark.parametrize(
    "typed",
    [
        f" {ADDRESS}. ",
        f"mailto:{ADDRESS}",
        f"{ADDRESS} (work)",
        f"Zoe Quill {ADDRESS}",
        f"{ADDRESS}, z@b.example",
    ],
)
def test_a_whole_address_may_have_words_around_it(typed):
    assert row({"Email": typed}).sender == ADDRESS


def test_a_table_with_headings_in_another_language_is_read(tmp_path):
    (tmp_path / "a.csv").write_text(f"Vieraat\nNimi;Sähköposti;Aihe\n{NAME};{ADDRESS};Ruis\n")

    assert [each.mail.sender for each in read_paths([tmp_path / "a.csv"], MailReader())] == [ADDRESS]


TYPEFORM = {
    "submitted_at": "2025-06-21T10:00:00Z",
    "definition": {
        "fields": [
            {"id": "a", "title": "First, *your name*?"},
            {"id": "b", "title": "Thanks {{field:a}}! Your email?"},
            {"id": "c", "title": "Topics"},
        ]
    },
    "answers": [
        {"type": "choices", "choices": {"ids": ["1"], "labels": ["rye", "salt"]}, "field": {"id": "c"}},
        {"type": "email", "email": ADDRESS, "field": {"id": "b"}},
        {"type": "text", "text": NAME, "field": {"id": "a"}},
    ],
}
JOTFORM = {
    "slug": "submit/26",
    "submitDate": "1750500000000",
    "q3_yourName": {"first": "Zoë", "last": "Quill"},
    "q4_email4": ADDRESS,
    "q5_topics": ["rye", "salt"],
}
TALLY = [
    {"label": "Name", "value": NAME},
    {"label": "Email", "value": ADDRESS},
    {
        "label": "Topics",
        "value": ["1", "2"],
        "options": [{"id": "1", "text": "rye"}, {"id": "2", "text": "salt"}],
    },
]


@pytest.mark.parametrize(
    "body",
    [
        {"event_type": "form_response", "form_response": TYPEFORM},
        {"headers": {}, "body": {"form_response": TYPEFORM}},
        {"formID": "26", "username": "host", "rawRequest": json.dumps(JOTFORM)},
        {"headers": {}, "body": {"rawRequest": JOTFORM}},
        {"createdAt": "2025-06-21T10:00:00.000Z", "data": {"fields": TALLY}},
    ],
)
def test_a_form_services_webhook_gives_its_answers_and_its_date(body):
    mail = MailReader().read_fields(body, "HTTP").mail

    assert (mail.sender, mail.sender_name, mail.text) == (ADDRESS, NAME, "Topics: rye, salt")
    assert mail.received_at == datetime(2025, 6, 21, 10, tzinfo=UTC)


@pytest.mark.parametrize(
    "passed_on",
    [
        {"metadata": {"list-id": "<a.example>", "message-id": "<1@a>"}},
        {"Headers": [{"Name": "List-Id", "Value": "<a.example>"}, {"Name": "Message-ID", "Value": "<1@a>"}]},
        {"headerLines": [{"key": "list-id", "line": "List-Id: <a.example>"}], "messageId": "<1@a>"},
        {"List-Id": "<a.example>", "Message-Id": "<1@a>"},
    ],
)
def test_a_mails_other_headers_are_found_wherever_a_tool_keeps_them(passed_on):
    mail = row({"from": ADDRESS, **passed_on})

    assert (mail.forbids_auto_reply, mail.message_id, mail.text) == ("List-Id", "<1@a>", PITCH)


@pytest.mark.parametrize(
    "text",
    [
        f"text-1: {NAME}\ninput_2: {ADDRESS}\ntext-3: {PITCH}\n\nHelp: help@forms.example",
        f"You have a new entry.\n\n{NAME}\n{ADDRESS}\n\n{PITCH}",
        f"Referrer's email: al@ref.example\nFirst name: Zoë\nLast name: Quill\nYour email: {ADDRESS}",
    ],
)
def test_a_forms_mail_is_answered_at_the_visitors_address(text):
    mail = read(text, sender="Forms <noreply@forms.example>")

    assert (mail.sender, mail.sender_name, mail.sender_source) == (ADDRESS, NAME, SenderSource.FORM)
