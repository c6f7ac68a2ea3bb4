from datetime import UTC, datetime
from email import message_from_bytes

import pytest

from greenroom.domain.mail import SenderSource
from greenroom.mail.reading.reader import MailReader
from tests.mail.mails import PITCH

ADDRESS, NAME = "zoe@rye.example", "Zoë Quill"


def read_fields(fields):
    return MailReader().read_fields(fields, "test")


@pytest.mark.parametrize(
    "fields",
    [
        {"from": f"{NAME} <{ADDRESS}>", "body": PITCH, "id": 7, "kind": "pitch", "guest_name": "Ada"},
        {"Email Address": ADDRESS.upper(), "NAME": NAME, "Message": PITCH},
        {"email": ADDRESS, "first_name": "Zoë", "lastName": "Quill", "html": f"<p>{PITCH}</p>"},
        {"from": {"value": [{"address": ADDRESS, "name": NAME}]}, "text": PITCH, "textAsHtml": "<p>x</p>"},
        {"from": {"emailAddress": {"address": ADDRESS, "name": NAME}}, "body": {"content": f"<p>{PITCH}"}},
        {"from__email": ADDRESS, "from__name": NAME, "body_plain": PITCH},
        {"headers": {}, "body": {"email": ADDRESS, "name": NAME, "message": PITCH}},
        {"What's the best email for you?": ADDRESS, "What is your name?": NAME, "Your pitch": PITCH},
        {
            "data": {
                "fields": [
                    {"label": "Email", "value": ADDRESS},
                    {"label": "Name", "value": NAME},
                    {"label": "Message", "value": PITCH},
                ]
            }
        },
    ],
)
def test_the_spellings_of_forms_and_workflow_tools_give_the_same_mail(fields):
    mail = read_fields(fields).mail

    assert (mail.sender, mail.sender_name, mail.text) == (ADDRESS, NAME, PITCH)
    assert mail.sender_source is SenderSource.FROM


def test_a_forms_other_answers_follow_its_message():
    fields = {"email": ADDRESS, "message": PITCH, "Topics": ["rye", "salt"], "Phone": "", "_honeypot": "x"}

    assert read_fields(fields).mail.text == f"{PITCH}\n\nTopics: rye, salt"


def test_the_optional_fields_thread_and_date_the_mail():
    optional = {"message_id": "b@x", "inReplyTo": "<a@x>", "date": "2026-03-02T11:00:00+01:00"}

    mail = read_fields({"from": ADDRESS, "body": PITCH, **optional}).mail

    assert (mail.message_id, mail.references) == ("<b@x>", ("<a@x>",))
    assert mail.date == datetime(2026, 3, 2, 10, tzinfo=UTC)


def test_headers_that_a_tool_passes_on_still_forbid_a_reply():
    fields = {"from": ADDRESS, "text": PITCH, "headers": {"precedence": "Precedence: bulk"}}

    assert read_fields(fields).mail.forbids_auto_reply == "Precedence: bulk"


@pytest.mark.parametrize("key", ["from", "name", "subject", "message_id", "in_reply_to", "date", "to"])
def test_no_field_can_add_a_header(key):
    fields = {
        "from": ADDRESS,
        "body": PITCH,
        key: f"{ADDRESS}\r\nBcc: victim@other.example\r\n\r\nOther text",
    }

    incoming = read_fields(fields)

    assert "Bcc" not in message_from_bytes(incoming.raw)
    assert (incoming.mail.sender, incoming.mail.text) == (ADDRESS, PITCH)


@pytest.mark.parametrize("fields", [{}, {"colour": "red"}, {"from": ADDRESS, "body": " "}])
def test_an_object_that_says_nothing_is_refused_with_the_fields_to_give(fields):
    assert "from, subject and body" in read_fields(fields).refusal


@pytest.mark.parametrize(
    "written", ["3/15/2025 10:00:00", "15.03.2025 10:00", "2025/03/15 10:00:00 AM GMT+1", "15/3/25"]
)
def test_a_forms_timestamp_dates_the_mail(written):
    row = {"Timestamp": written, "Email": "jo@b.example", "Message": "Hello"}

    assert MailReader().read_fields(row, "form").mail.date.date().isoformat() == "2025-03-15"


def test_a_date_with_two_meanings_is_taken_as_the_older():
    row = {"Timestamp": "12/01/2026", "Email": "jo@b.example", "Message": "Hello"}

    assert MailReader().read_fields(row, "form").mail.date == datetime(2026, 1, 12, tzinfo=UTC)
