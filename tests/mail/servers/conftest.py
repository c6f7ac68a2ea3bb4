from contextlib import ExitStack, closing

import pytest

from greenroom.mail.accounts import parse_account
from greenroom.mail.imap.mailbox import ImapMailbox
from tests.mail.servers.samples import unparsed
from tests.support.dovecot import Dovecot


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def start_dovecot(stack):
    return lambda **options: stack.enter_context(Dovecot(**options))


@pytest.fixture
def open_mailbox(stack):
    def open_mailbox(url, **options):
        return stack.enter_context(closing(ImapMailbox(parse_account("IMAP_URL", url), unparsed, **options)))

    return open_mailbox


@pytest.fixture
def dovecot(start_dovecot):
    return start_dovecot()


@pytest.fixture
def mailbox(dovecot, open_mailbox):
    return open_mailbox(dovecot.url)
