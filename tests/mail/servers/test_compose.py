import email
import email.policy
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from greenroom.base.errors import Refused
from greenroom.mail.compose import compose
from greenroom.mail.folder import FolderTransport
from greenroom_agents.errors import Outage
from tests.mail.servers.samples import reply


def parsed(**changes):
    raw = compose(reply(**changes))
    return email.message_from_bytes(raw.replace(b"\r\n", b"\n"), policy=email.policy.default)


def test_a_reply_is_threaded_under_the_last_mail():
    message = parsed()
    assert message["In-Reply-To"] == "<nudge@agency.example>"
    assert message["References"].split() == ["<first@agency.example>", "<nudge@agency.example>"]
    assert "In-Reply-To" not in parsed(references=())


def test_a_long_thread_keeps_its_first_and_latest_ids_unencoded():
    ids = tuple(f"<{number}{'x' * 100}@agency.example>" for number in range(100))
    raw = compose(reply(references=ids))
    assert [each for each in ids if each.encode() in raw] == [ids[0], *ids[-19:]]


def test_only_a_reply_that_nobody_approved_is_marked_automatic():
    marks = ("X-Greenroom", "Auto-Submitted", "X-Auto-Response-Suppress")
    assert [parsed(automatic=True)[each] for each in marks] == ["reply", "auto-replied", "OOF, AutoReply"]
    assert [parsed(automatic=False)[each] for each in marks] == ["reply", None, None]


@settings(deadline=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\r")))
@example("x" * 76)
@example("x" * 2000 + "\n")
@example("ends in a space ")
@example(".\n.\nFrom here =20 \n\n")
def test_any_body_arrives_exactly_as_given(body):
    assert parsed(body=body).get_content() == body
    assert compose(reply(body=body)).isascii()
    assert max(map(len, compose(reply(body=body)).split(b"\r\n"))) <= 998


@settings(deadline=None)
@given(st.text())
@example("Hi\r\nBcc: other@agency.example")
@example("Hi\u2028Bcc: other@agency.example")
@example("=?utf-8?q?Hi=0D=0ABcc:_other@agency.example?=")
@example("x" * 5000)
def test_no_text_can_add_a_header_or_overrun_a_line(text):
    changes = {"subject": text, "references": (f"<{text}>", "<nudge@agency.example>")}
    assert parsed(**changes).keys() == parsed().keys()
    assert max(map(len, compose(reply(**changes)).split(b"\r\n"))) <= 998


@pytest.mark.parametrize("subject", ["Re: Grüße 🎙️ " * 12 + "!", "=?utf-8?q?literal?="])
def test_a_subject_reads_as_it_was_written(subject):
    assert parsed(subject=subject)["Subject"] == subject


@pytest.mark.parametrize(
    ("written", "name"), [("Zoë Müller", "Zoë Müller"), ("Host, Ada", "Host, Ada"), ('"A. Host"', "A. Host")]
)
def test_the_hosts_name_may_have_accents_and_punctuation(written, name):
    [author] = parsed(author=f"{written} <host@show.example>")["From"].addresses
    assert (author.display_name, author.addr_spec) == (name, "host@show.example")


def test_an_international_domain_keeps_its_identity():
    assert parsed(recipient="pat@straße.example")["To"] == "pat@xn--strae-oqa.example"


@pytest.mark.parametrize(
    "recipient", ["", "pat", "a@one.example, b@two.example", "a@one.example\r\nBcc: b@two.example", "a@b\n"]
)
def test_anything_but_one_address_is_refused_for_good(recipient):
    with pytest.raises(Refused) as caught:
        compose(reply(recipient=recipient))
    assert caught.value.permanent


def test_a_broken_author_is_the_settings_fault_and_not_the_mails():
    with pytest.raises(Outage, match="GREENROOM_FROM"):
        compose(reply(author="Ada Host"))


def test_a_folder_gets_one_file_for_each_message_id(tmp_path):
    ids = ["<a/../b@show.example>", "<a/../b@show.example>", "<a-b@show.example>"]
    with FolderTransport(tmp_path / "outbox").connect() as connection:
        receipts = [connection.transmit(reply(message_id=each)) for each in ids]
    files = {path: path.read_bytes() for path in (tmp_path / "outbox").iterdir()}
    assert files == {Path(each.written_to): each.raw for each in receipts}
    assert [path.suffix for path in files] == [".eml", ".eml"]


def test_a_folder_that_cannot_be_written_is_an_outage(tmp_path):
    (tmp_path / "outbox").touch()
    with FolderTransport(tmp_path / "outbox").connect() as connection, pytest.raises(Outage, match="outbox"):
        connection.transmit(reply())
