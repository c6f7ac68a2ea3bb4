"""Waits here are an hour long, so one that returns was woken. PATIENCE only ends a failing test."""

from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event

import pytest

from greenroom.mail.imap import watch
from greenroom.mail.ports import Folder
from greenroom_agents.errors import Outage
from tests.mail.servers.hosted_imap import HostedImap
from tests.mail.servers.samples import pitch
from tests.support.servers import wait_until

HOUR, PATIENCE = 3600, 30


@pytest.fixture
def stop():
    return Event()


@pytest.fixture
def start_waiting(stop):
    with ThreadPoolExecutor() as pool:
        yield lambda mailbox: pool.submit(mailbox.wait_for_mail, stop, HOUR)
        stop.set()


@pytest.fixture
def fall_asleep(start_waiting):
    def fall_asleep(mailbox):
        start_waiting(mailbox).result(PATIENCE)
        waiting = start_waiting(mailbox)
        assert is_asleep(waiting)
        return waiting

    return fall_asleep


def is_asleep(waiting):
    return not wait([waiting], timeout=0.5).done


@pytest.mark.parametrize("tls", [None, "implicit"])
def test_new_mail_ends_the_wait(tls, start_dovecot, open_mailbox, fall_asleep, tmp_path, monkeypatch):
    dovecot = start_dovecot(tls=tls)
    if tls:
        monkeypatch.setenv("SSL_CERT_FILE", dovecot.certificate.write_authority(tmp_path / "ca.pem"))
    waiting = fall_asleep(open_mailbox(dovecot.url))
    dovecot.append(pitch(1))
    waiting.result(PATIENCE)


def test_mail_that_came_between_two_waits_ends_the_second(dovecot, mailbox, start_waiting):
    start_waiting(mailbox).result(PATIENCE)
    dovecot.append(pitch(1))
    start_waiting(mailbox).result(PATIENCE)


def test_mail_announced_in_the_same_packet_that_starts_idle_is_noticed(stack, open_mailbox, start_waiting):
    server = stack.enter_context(HostedImap(gmail=True))
    mailbox = open_mailbox(server.url)
    start_waiting(mailbox).result(PATIENCE)
    server.mail_comes_as_idle_starts = True
    start_waiting(mailbox).result(PATIENCE)


def test_the_mailbox_can_be_tagged_during_a_wait_without_ending_it(dovecot, mailbox, fall_asleep):
    dovecot.append(pitch(1))
    waiting = fall_asleep(mailbox)
    mailbox.tag(mailbox.end_of(Folder.INBOX), "declined")
    assert dovecot.flags(1) == {"Greenroom-declined"}
    assert is_asleep(waiting)


def test_a_wait_outlives_a_dropped_connection(dovecot, mailbox, fall_asleep):
    waiting = fall_asleep(mailbox)
    dovecot.drop_connections()
    assert is_asleep(waiting)
    dovecot.append(pitch(1))
    waiting.result(PATIENCE)


def test_a_server_that_goes_away_ends_the_wait_with_an_outage(dovecot, mailbox, fall_asleep):
    waiting = fall_asleep(mailbox)
    dovecot.stop()
    with pytest.raises(Outage):
        waiting.result(PATIENCE)


def test_idle_is_renewed(stack, open_mailbox, fall_asleep, monkeypatch):
    monkeypatch.setattr(watch, "RENEW_IDLE_SECONDS", 0.05)
    server = stack.enter_context(HostedImap(gmail=True))
    waiting = fall_asleep(open_mailbox(server.url))
    wait_until(lambda: server.commands.count("IDLE") >= 3)
    assert not waiting.done()


def test_a_server_without_idle_is_polled(start_dovecot, open_mailbox, fall_asleep, monkeypatch):
    monkeypatch.setattr(watch, "POLL_SECONDS", 0.05)
    dovecot = start_dovecot(settings="imap_capability = IMAP4rev1")
    waiting = fall_asleep(open_mailbox(dovecot.url))
    dovecot.append(pitch(1))
    waiting.result(PATIENCE)


def test_a_wait_ends_on_closing_when_its_time_is_up_and_on_stop(mailbox, fall_asleep, start_waiting, stop):
    waiting = fall_asleep(mailbox)
    mailbox.close()
    waiting.result(PATIENCE)
    mailbox.wait_for_mail(stop, 0.2)
    waiting = start_waiting(mailbox)
    assert is_asleep(waiting)
    stop.set()
    waiting.result(PATIENCE)
