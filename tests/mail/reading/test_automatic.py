import pytest

from greenroom.domain.mail import Automatic
from tests.mail.mails import parse, raw_mail, read

OUR_ID = "<reply-1@show.example>"
OUR_HEADERS = f"Message-ID: {OUR_ID}\nX-Greenroom: 1\nFrom: host@show.example\n"


def delivery_report(action, returned_as="message/rfc822"):
    body = (
        "--b\n\nNews of your mail.\n"
        "--b\nContent-Type: message/delivery-status\n\nReporting-MTA: dns; mx.example\n\n"
        f"Final-Recipient: rfc822; ada@rye.example\nAction: {action}\n\n"
        f"--b\nContent-Type: {returned_as}\n\n{OUR_HEADERS}\n--b--\n"
    )
    return read(body, sender="mx@rye.example", headers="Content-Type: multipart/report; boundary=b")


@pytest.mark.parametrize("returned_as", ["message/rfc822", "text/rfc822-headers"])
def test_a_bounce_names_the_mail_that_bounced(returned_as):
    mail = delivery_report("failed", returned_as)

    assert (mail.automatic, mail.references) == (Automatic.BOUNCE, (OUR_ID,))
    assert not mail.written_by_greenroom


@pytest.mark.parametrize("action", ["delayed", "delivered"])
def test_word_of_a_delay_or_a_delivery_is_no_bounce(action):
    assert delivery_report(action).automatic is Automatic.REPORT


@pytest.mark.parametrize(
    ("sender", "subject", "body"),
    [
        ("MAILER-DAEMON@rye.example", "failure notice", "Hi. I'm afraid I wasn't able to deliver it."),
        ("postmaster@rye.example", "Zustellung", "Unbekannt."),
        ("gateway@rye.example", "RE: Your pitch", "Your message could not be delivered to ada@rye.example"),
        ("no-reply@rye.example", "Undeliverable: Your pitch", "550 5.1.1 User unknown"),
    ],
)
def test_a_bounce_in_no_standard_form_is_recognised(sender, subject, body):
    mail = read(f"{body}\n\n{OUR_HEADERS}", sender=sender, subject=subject)

    assert (mail.automatic, mail.references) == (Automatic.BOUNCE, (OUR_ID,))


def test_a_delay_warning_in_no_standard_form_is_a_report():
    mail = read("It will be retried.", sender="mailer-daemon@x.example", subject="Warning: message delayed")

    assert mail.automatic is Automatic.REPORT


@pytest.mark.parametrize(
    ("subject", "headers"),
    [
        ("Re: Your pitch", "Auto-Submitted: Auto-Replied (vacation)"),
        ("Re: Your pitch", "X-Autoreply: yes"),
        ("Re: Your pitch", "Auto-Submitted: auto-generated"),
        ("Automatic reply: Your pitch", ""),
        ("Automatische Antwort: Your pitch", ""),
        ("Out of Office", ""),
    ],
)
def test_an_auto_reply_is_recognised(subject, headers):
    mail = read("I am out of the office until May.", subject=subject, headers=headers)

    assert mail.automatic is Automatic.AUTO_REPLY


@pytest.mark.parametrize(
    "parts",
    [
        {"subject": "Out of Office: a book about remote work"},
        {"subject": "Re: Invitation", "body": "I'm away next week, but Tuesday works."},
        {"subject": "Mail delivery at scale", "headers": "Auto-Submitted: auto-generated"},
        {"subject": "Undeliverable", "body": "Hi! My mail could not be delivered: 550 5.1.1 user unknown."},
        {"sender": "postmaster@mg.show.example", "headers": "Reply-To: ada@rye.example"},
        {"sender": "postmaster@mg.show.example", "body": "Name: Ada\nEmail: ada@rye.example\nI bake."},
    ],
)
def test_a_persons_mail_is_not_automatic_for_its_subject_or_its_route(parts):
    assert read(**parts).automatic is None


@pytest.mark.parametrize(
    ("header", "reason"),
    [
        ("Auto-Submitted: auto-generated", "Auto-Submitted: auto-generated"),
        ("List-Unsubscribe: <mailto:off@agency.example>", "List-Unsubscribe"),
        ("Precedence: Bulk", "Precedence: bulk"),
        ("Return-Path: <>", "Return-Path: <>"),
        ("X-Auto-Response-Suppress: All", "X-Auto-Response-Suppress"),
        ("Auto-Submitted: no", None),
    ],
)
def test_a_tools_headers_forbid_an_automatic_reply_but_not_triage(header, reason):
    mail = read(headers=header)

    assert (mail.forbids_auto_reply, mail.automatic) == (reason, None)


def test_a_no_reply_sender_forbids_an_automatic_reply():
    assert read(sender="do-not-reply@tool.example").forbids_auto_reply == "From: do-not-reply@tool.example"


@pytest.mark.parametrize(
    ("results", "trusted", "failed"),
    [
        ([], None, False),
        (["mx.ours; dmarc=pass"], None, False),
        (["mx.ours; spf=pass;\n dmarc=FAIL (p=none)"], None, True),
        (["spf=pass; dmarc=fail action=none"], None, True),
        (["mx.ours; dkim=pass", "mx.ours; dmarc=fail"], None, True),
        (["mx.ours; dmarc=pass", "mx.other; dmarc=fail"], None, False),
        (["mx.ours; dmarc=fail", "mx.ours; dmarc=pass"], None, True),
        (["mx.ours; dmarc=pass", "mx.ours; dmarc=fail"], "mx.ours", True),
        (["mx.forged; dmarc=pass", "MX.ours 1; dmarc=fail"], "mx.ours", True),
        (["mx.other; dmarc=fail"], "mx.ours", False),
        (['mx.ours; spf=pass smtp.mailfrom="a; dmarc=fail header.from=b"'], None, True),
    ],
)
def test_only_our_providers_dmarc_verdict_counts_and_no_pass_masks_a_fail(results, trusted, failed):
    raw = raw_mail(headers="\n".join(f"Authentication-Results: {result}" for result in results))

    assert parse(raw, trusted_authserv_id=trusted).dmarc_failed is failed


def test_our_own_mail_is_known_by_its_header():
    assert read(headers="X-Greenroom: 1").written_by_greenroom
    assert not read("X-Greenroom: 1").written_by_greenroom


def test_references_run_from_the_oldest_to_the_parent():
    mail = read(headers="References: <a@x>\n <b@x>\nIn-Reply-To: <c@x> (Pat's mail)\nMessage-ID: d@x")

    assert (mail.references, mail.message_id) == (("<a@x>", "<b@x>", "<c@x>"), "<d@x>")
