import re
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from greenroom.domain.mail import MAX_MAIL_BYTES
from greenroom.mail.accounts import parse_account
from greenroom.mail.imap import fetching
from greenroom.mail.imap import mailbox as imap
from greenroom.mail.ports import Folder, Place
from greenroom_agents.errors import Outage
from tests.mail.servers.samples import LONG_AGO, pitch, unparsed
from tests.support.servers import HOST, wait_until

INBOX = Folder.INBOX


def raws(mails):
    return [incoming.raw for _, incoming in mails]


def test_only_mail_past_the_cursor_is_read_and_it_stays_unread(dovecot, mailbox):
    dovecot.append(pitch("backlog"))
    cursor = mailbox.end_of(INBOX)
    dovecot.append(pitch(1), pitch(2))
    found = list(mailbox.read_after(INBOX, cursor, LONG_AGO))
    assert raws(found) == [pitch(1), pitch(2)]
    assert found[-1][0] == mailbox.end_of(INBOX)
    assert [each.flags for each in dovecot.mails()] == [set(), set(), set()]


def test_the_last_mail_is_not_read_again(dovecot, mailbox):
    dovecot.append(pitch(1))
    assert raws(mailbox.read_after(INBOX, mailbox.end_of(INBOX), LONG_AGO)) == []


def test_a_burst_is_read_once_and_in_order_through_a_drop_a_restart_and_tagging(dovecot, mailbox):
    cursor, burst, found = mailbox.end_of(INBOX), [pitch(number) for number in range(200)], []
    dovecot.append(*burst)
    for place, incoming in mailbox.read_after(INBOX, cursor, LONG_AGO):
        found.append(incoming.raw)
        if place.uid % 25 == 0:
            mailbox.tag(place, "declined")
            assert not mailbox.has_sent("<none@show.example>")
        if place.uid == 50:
            dovecot.drop_connections()
        if place.uid == 120:
            dovecot.restart()
    assert found == burst
    assert sum(bool(each.flags) for each in dovecot.mails()) == 8


def test_a_void_cursor_falls_back_on_the_time_of_arrival(dovecot, mailbox):
    since = datetime(2026, 3, 2, 12, tzinfo=UTC)
    dovecot.append(pitch("a"), pitch("b"), pitch("c"))
    cursor = mailbox.end_of(INBOX)
    dovecot.recreate_folder()
    dovecot.append(pitch("before"), received=since - timedelta(minutes=1))
    dovecot.append(pitch("after"), received=since + timedelta(minutes=1))
    [(place, incoming)] = mailbox.read_after(INBOX, cursor, since)
    assert (place, incoming.raw) == (mailbox.end_of(INBOX), pitch("after"))


def test_a_valid_cursor_reads_old_mail_that_was_moved_in(dovecot, mailbox):
    cursor = mailbox.end_of(INBOX)
    dovecot.append(pitch("rescued from spam"), received=LONG_AGO)
    assert len(raws(mailbox.read_after(INBOX, cursor, datetime.now(UTC)))) == 1


def test_a_renumbering_in_the_middle_of_a_read_skips_nothing(dovecot, mailbox, monkeypatch):
    monkeypatch.setattr(fetching, "BATCH_MAILS", 1)
    cursor = mailbox.end_of(INBOX)
    dovecot.append(pitch(1), pitch(2))
    reading = mailbox.read_after(INBOX, cursor, LONG_AGO)
    next(reading)
    dovecot.recreate_folder()
    dovecot.append(pitch(2), pitch(3))
    assert raws(reading) == [pitch(2), pitch(3)]


def test_large_mails_are_fetched_as_needed_and_one_deleted_meanwhile_is_passed_over(dovecot, mailbox):
    cursor, large = mailbox.end_of(INBOX), ("x" * 998 + "\r\n") * 5000
    dovecot.append(*(pitch(number, large) for number in (1, 2, 3)))
    reading = mailbox.read_after(INBOX, cursor, LONG_AGO)
    next(reading)
    dovecot.delete(2)
    assert [place.uid for place, _ in reading] == [3]


def test_a_mail_that_stays_over_the_limit_is_named_and_not_downloaded_to_its_end(dovecot, mailbox):
    cursor, huge = mailbox.end_of(INBOX), ("x" * 998 + "\r\n") * 40_000
    dovecot.append(pitch(1), pitch("=?utf-8?q?Zo=C3=AB?= Müller", huge), pitch(3))
    first, large, last = (incoming for _, incoming in mailbox.read_after(INBOX, cursor, LONG_AGO))
    assert (first.raw, last.raw) == (pitch(1), pitch(3))
    assert MAX_MAIL_BYTES < len(large.raw) < MAX_MAIL_BYTES + 2000
    assert '"Pitch Zoë Müller" from Pat <pat@agency.example>' in large.source
    mailbox.close()
    downloaded = wait_until(lambda: re.findall(r"body_count=[1-9]\d* body_bytes=(\d+)", dovecot.log))
    assert sum(map(int, downloaded)) < len(huge)


def test_the_url_picks_the_folder_and_a_wrong_one_is_told_the_choices(dovecot, open_mailbox):
    dovecot.create_folder("Show/Gäste")
    dovecot.append(pitch(1), folder="Show/Gäste")
    watched = open_mailbox(f"{dovecot.url}/Show/G%C3%A4ste")
    assert raws(watched.read_after(INBOX, Place(0, 0), LONG_AGO)) == [pitch(1)]
    assert watched.name != open_mailbox(dovecot.url).name
    assert dovecot.password not in watched.name
    with pytest.raises(Outage, match=r"no folder 'Guests'.*Show/Gäste"):
        open_mailbox(f"{dovecot.url}/Guests").end_of(INBOX)


def test_several_threads_can_use_one_mailbox(dovecot, mailbox):
    dovecot.append(pitch("in"))
    dovecot.append(pitch("out"), folder="Sent")
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(
            lambda folder: raws(mailbox.read_after(folder, Place(0, 0), LONG_AGO)), [*Folder] * 10
        )
    assert list(found) == [[pitch("in")], [pitch("out")]] * 10


def test_a_stopped_server_is_an_outage_that_ends_by_itself(dovecot, mailbox):
    end = mailbox.end_of(INBOX)
    dovecot.stop()
    with pytest.raises(Outage, match="IMAP_URL") as caught:
        wait_until(lambda: mailbox.end_of(INBOX) != end)
    dovecot.start()
    assert (caught.value.service, mailbox.end_of(INBOX)) == ("imap", end)


def test_a_server_that_never_greets_is_an_outage(open_mailbox):
    with socket.create_server((HOST, 0)) as mute, pytest.raises(Outage, match="timed out"):
        open_mailbox(f"imap://ada:pw@{HOST}:{mute.getsockname()[1]}", timeout=0.1).end_of(INBOX)


@pytest.mark.parametrize("wrong", ["hunter2", "hünter2"])
def test_a_wrong_password_suggests_an_app_password(dovecot, open_mailbox, wrong):
    with pytest.raises(Outage, match=r"AUTHENTICATIONFAILED.*app password") as caught:
        open_mailbox(dovecot.url.replace(dovecot.password, wrong)).end_of(INBOX)
    assert wrong not in str(caught.value)


@pytest.mark.parametrize("tls", ["starttls", "implicit"])
def test_the_certificate_must_be_trusted(tls, start_dovecot, open_mailbox, tmp_path, monkeypatch):
    dovecot = start_dovecot(tls=tls)
    mailbox = open_mailbox(dovecot.url)
    with pytest.raises(Outage, match="certificate that cannot be trusted"):
        mailbox.end_of(INBOX)
    monkeypatch.setenv("SSL_CERT_FILE", dovecot.certificate.write_authority(tmp_path / "ca.pem"))
    assert mailbox.end_of(INBOX).uid == 0


def test_a_remote_server_without_starttls_is_refused(dovecot):
    as_if_remote = replace(parse_account("IMAP_URL", dovecot.url), tls_required=True)
    with (
        closing(imap.ImapMailbox(as_if_remote, unparsed)) as mailbox,
        pytest.raises(Outage, match="STARTTLS"),
    ):
        mailbox.end_of(INBOX)
