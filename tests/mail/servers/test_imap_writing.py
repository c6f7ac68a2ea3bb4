"""Tags on incoming mail, and copies in Sent."""

from contextlib import closing

import pytest

from greenroom.mail import accounts
from greenroom.mail.compose import compose
from greenroom.mail.imap.mailbox import ImapMailbox
from greenroom.mail.ports import Folder, Place
from tests.mail.servers.hosted_imap import HostedImap
from tests.mail.servers.samples import pitch, reply, unparsed
from tests.support.servers import HOST

MESSAGE_ID, RAW = reply().message_id, compose(reply())


def test_a_new_outcome_replaces_the_old_one_and_leaves_the_hosts_flags(dovecot, mailbox):
    with dovecot.client() as client:
        client.append("INBOX", pitch(1), flags=["\\Flagged", "Mine"])
    place = mailbox.end_of(Folder.INBOX)
    for outcome in ("awaiting-review", "taken over", "taken over"):
        mailbox.tag(place, outcome)
    assert dovecot.flags(1) == {"\\Flagged", "Mine", "Greenroom-taken-over"}


def test_tagging_a_mail_that_is_gone_or_renumbered_touches_nothing(dovecot, mailbox):
    dovecot.append(pitch(1))
    place = mailbox.end_of(Folder.INBOX)
    mailbox.tag(Place(place.uidvalidity, 7), "declined")
    mailbox.tag(Place(place.uidvalidity - 1, 1), "declined")
    assert dovecot.flags(1) == set()


def test_gmail_gets_labels(stack, open_mailbox):
    gmail = stack.enter_context(HostedImap(gmail=True))
    mailbox = open_mailbox(gmail.url)
    mailbox.tag(Place(1, 1), "awaiting-review")
    mailbox.tag(Place(1, 1), "invited")
    assert gmail.labels == {"\\Important", "Agencies", "Greenroom/invited"}


def test_a_server_without_keywords_is_not_asked_to_store_one(stack, open_mailbox):
    exchange = stack.enter_context(HostedImap(gmail=False))
    open_mailbox(exchange.url).tag(Place(1, 1), "invited")
    assert not [each for each in exchange.commands if each.startswith("UID")]


@pytest.mark.parametrize("name", ["Sent", "Отправленные"])
def test_a_reply_is_filed_once_as_read_in_the_folder_marked_sent(name, start_dovecot, open_mailbox):
    dovecot = start_dovecot(sent=name)
    dovecot.create_folder("Sent Items")
    mailbox = open_mailbox(dovecot.url)
    assert not mailbox.has_sent(MESSAGE_ID)
    mailbox.file_sent(MESSAGE_ID, RAW)
    mailbox.file_sent(MESSAGE_ID, RAW)
    assert [(each.raw, each.flags) for each in dovecot.mails(name)] == [(RAW, {"\\Seen"})]
    assert mailbox.has_sent(MESSAGE_ID)
    assert not mailbox.has_sent("<reply-2@show.example>")


def test_an_unmarked_sent_folder_is_found_by_name_once_it_exists(start_dovecot, open_mailbox):
    dovecot = start_dovecot(sent=None)
    mailbox = open_mailbox(dovecot.url)
    dovecot.create_folder("Invoices/Sent")
    mailbox.file_sent(MESSAGE_ID, RAW)
    assert (mailbox.end_of(Folder.SENT), mailbox.has_sent(MESSAGE_ID)) == (None, False)
    dovecot.create_folder("INBOX/Sent Messages")
    mailbox.file_sent(MESSAGE_ID, RAW)
    assert len(dovecot.mails("INBOX/Sent Messages")) == 1


def test_gmail_files_replies_itself(stack, open_mailbox):
    gmail = stack.enter_context(HostedImap(gmail=True))
    open_mailbox(gmail.url).file_sent(MESSAGE_ID, RAW)
    assert not [each for each in gmail.commands if each.startswith("APPEND")]


def test_microsoft_365_files_replies_itself(dovecot, monkeypatch):
    assert accounts.parse_account("IMAP_URL", "imaps://ada:pw@outlook.office365.com").is_microsoft
    # It is known by its host's name alone, so let the name of our own server pass for it.
    monkeypatch.setattr(accounts, "MICROSOFT_DOMAINS", (HOST.partition(".")[2],))
    with closing(ImapMailbox(accounts.parse_account("IMAP_URL", dovecot.url), unparsed)) as mailbox:
        mailbox.file_sent(MESSAGE_ID, RAW)
    assert dovecot.mails("Sent") == []


def test_a_reply_that_another_service_sent_is_filed_at_microsoft_too(dovecot, monkeypatch):
    monkeypatch.setattr(accounts, "MICROSOFT_DOMAINS", (HOST.partition(".")[2],))
    account = accounts.parse_account("IMAP_URL", dovecot.url)
    relay = accounts.parse_account("SMTP_URL", "smtps://relay.example")
    with closing(ImapMailbox(account, unparsed, smtp=relay)) as mailbox:
        mailbox.file_sent(MESSAGE_ID, RAW)
    assert len(dovecot.mails("Sent")) == 1
