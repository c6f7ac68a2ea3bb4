"""Mail for tests. The scripted judges read the guest and the quality from its text."""

import uuid
from email.message import EmailMessage
from email.policy import SMTP

import vobject

HOST = "imogen@show.example"


def mail(text, sender="Pat Lee <pat@agency.example>", subject="A guest for you", answers=None, **headers):
    """`answers` is the mail that this one replies to. Headers are written with underscores."""
    message = EmailMessage(policy=SMTP)
    defaults = {
        "From": sender,
        "To": HOST,
        "Subject": subject,
        "Message-ID": f"<{uuid.uuid4().hex}@a.example>",
    }
    if answers is not None:
        defaults |= {
            "Subject": f"Re: {answers['Subject'].removeprefix('Re: ')}",
            "In-Reply-To": answers["Message-ID"],
            "References": f"{answers.get('References', '')} {answers['Message-ID']}".strip(),
        }
    for name, value in (
        defaults | {name.replace("_", "-"): value for name, value in headers.items()}
    ).items():
        if value is not None:
            message[name] = value
    message.set_content(text)
    return message


def pitch(guest="Ada Okafor", quality="good", **more):
    """`quality` is good, bad or borderline."""
    more.setdefault("subject", f"Guest idea: {guest}")
    return mail(f"Guest: {guest}\nThis is a {quality} pitch about sewers.\n", **more)


def bad_pitches(count):
    return [pitch(f"Guest Number{n}", "bad", sender=f"pr@agency{n}.example") for n in range(count)]


def bounce_of(reply):
    report = f"""\
From: MAILER-DAEMON@mail.example
To: {HOST}
Return-Path: <>
Subject: Undelivered Mail Returned to Sender
Content-Type: multipart/report; report-type=delivery-status; boundary=b

--b
Content-Type: text/plain

Your message could not be delivered.
--b
Content-Type: message/delivery-status

Reporting-MTA: dns; mail.example

Final-Recipient: rfc822; {reply["To"]}
Action: failed
Status: 5.1.1
--b
Content-Type: message/rfc822

{reply.as_string()}
--b--
"""
    return report.encode()


def busy_event(start):
    """An hour in somebody's calendar, as iCalendar text."""
    stamp = f"{start:%Y%m%dT%H%M%SZ}"
    event = f"UID:busy-{stamp}\nDTSTAMP:{stamp}\nDTSTART:{stamp}\nDURATION:PT1H\nSUMMARY:Dentist"
    return f"BEGIN:VCALENDAR\nVERSION:2.0\nPRODID:test\nBEGIN:VEVENT\n{event}\nEND:VEVENT\nEND:VCALENDAR\n"


def calendar_reply(invitation, attendee, answer, *, start=None, comment=None, **headers):
    """What a German calendar sends: `answer` is a PARTSTAT, or COUNTER with a `start`."""
    (part,) = [each for each in invitation.walk() if each.get_content_type() == "text/calendar"]
    event = vobject.readOne(part.get_content()).vevent
    method, status = ("COUNTER", "TENTATIVE") if answer == "COUNTER" else ("REPLY", answer)
    lines = [
        *("BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:test", f"METHOD:{method}", "BEGIN:VEVENT"),
        *(f"UID:{event.uid.value}", f"SEQUENCE:{event.sequence.value}"),
        f"DTSTART:{start or event.dtstart.value:%Y%m%dT%H%M%SZ}",
        f"ATTENDEE;PARTSTAT={status}:mailto:{attendee}",
        *([f"COMMENT:{comment}"] if comment else []),
        *("END:VEVENT", "END:VCALENDAR"),
    ]
    message = mail("Ihre Einladung wurde beantwortet.", attendee, "Antwort: Aufnahme", **headers)
    message.add_alternative("\n".join(lines), subtype="calendar", params={"method": method})
    return message
