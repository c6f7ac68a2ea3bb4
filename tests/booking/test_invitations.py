"""Read back with vobject, which shares no code with icalendar."""

import email
import email.policy

import pytest
import vobject

from greenroom.base.errors import Refused
from greenroom.booking.itip import cancellation, invitation, stored_event
from greenroom.mail.accounts import parse_account
from greenroom.mail.compose import compose
from greenroom.mail.smtp import SmtpTransport
from tests.booking.samples import meeting
from tests.mail.servers.samples import reply
from tests.support.smtp import SmtpServer


def test_an_invitation_has_all_that_itip_asks_for():
    ours = meeting(summary=meeting().summary * 4)
    parsed = vobject.readOne(invitation(ours), validate=True)
    event = parsed.vevent
    assert (parsed.method.value, event.uid.value, event.sequence.value) == ("REQUEST", "greenroom-1", "0")
    assert (event.dtstart.value, event.dtend.value) == (ours.span.start, ours.span.end)
    assert (event.dtstamp.value, event.summary.value) == (ours.stamp, ours.summary)
    assert event.description.value == ours.description
    assert (event.organizer.value, event.organizer.CN_param) == ("mailto:host@show.example", "Host, Ada")
    assert [(each.value, each.RSVP_param) for each in event.attendee_list] == [
        ("mailto:zoe@guest.example", "TRUE"),
        ("mailto:pat@agency.example", "TRUE"),
    ]


def test_a_cancellation_keeps_the_uid():
    parsed = vobject.readOne(cancellation(meeting(sequence=2)), validate=True)
    event = parsed.vevent
    assert (parsed.method.value, event.status.value) == ("CANCEL", "CANCELLED")
    assert (event.uid.value, event.sequence.value, len(event.attendee_list)) == ("greenroom-1", "2", 2)


def test_a_stored_event_gives_a_server_nobody_to_mail():
    parsed = vobject.readOne(stored_event(meeting(tentative=True)), validate=True)
    assert not {"method", "attendee", "organizer"} & {*parsed.contents, *parsed.vevent.contents}
    assert parsed.vevent.status.value == "TENTATIVE"
    assert "zoe@guest.example" in parsed.vevent.description.value


def test_line_breaks_in_a_guests_name_add_no_property():
    text = "Zoë\r\nATTENDEE:mailto:extra@guest.example\x00"
    event = vobject.readOne(invitation(meeting(summary=text, description=text, location=text))).vevent
    assert len(event.attendee_list) == 2


@pytest.mark.parametrize(("write", "method"), [(invitation, "REQUEST"), (cancellation, "CANCEL")])
@pytest.mark.parametrize("body", ["Plain.\n", "Grüße\n.\nno last newline"])
def test_the_mail_carries_the_exact_text_and_the_event_inline_and_attached(write, method, body):
    itip = write(meeting())
    raw = compose(reply(body=body, itip=itip))
    message = email.message_from_bytes(raw.replace(b"\r\n", b"\n"), policy=email.policy.strict)
    _, alternatives, text, inline, attached = message.walk()
    assert (alternatives.get_content_type(), text.get_content()) == ("multipart/alternative", body)
    assert (inline.get_content_type(), inline.get_param("method")) == ("text/calendar", method)
    assert inline.get_content() == attached.get_content().decode() == itip
    assert attached.get_filename() == "invite.ics"


def test_a_mail_with_a_bad_second_address_or_no_method_is_refused():
    with pytest.raises(Refused, match="not an address"):
        compose(reply(also_to=("a@b.example\nBcc: c@d.example",)))
    with pytest.raises(Refused, match="METHOD"):
        compose(reply(itip=stored_event(meeting())))


class KnowsNoZoe(SmtpServer):
    async def handle_RCPT(self, server, session, mail, address, options):
        if address.startswith("zoe@"):
            return "550 No such user"
        return await super().handle_RCPT(server, session, mail, address, options)


def test_one_mail_goes_to_all_recipients_or_to_none():
    with KnowsNoZoe() as server, SmtpTransport(parse_account("SMTP_URL", server.url)).connect() as connection:
        with pytest.raises(Refused, match=r"zoe@guest\.example"):
            connection.transmit(reply(also_to=("zoe@guest.example",)))
        connection.transmit(
            reply(also_to=("sam@guest.example", "Guest@agency.example"), itip=invitation(meeting()))
        )
    [envelope] = server.envelopes
    assert envelope.rcpt_tos == ["guest@agency.example", "sam@guest.example"]
    assert [each.addr_spec for each in server.messages[0]["To"].addresses] == envelope.rcpt_tos
    assert server.messages[0].get_body(("calendar",)).get_content() == invitation(meeting())
