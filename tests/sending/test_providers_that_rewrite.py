"""Providers that replace a reply's Message-ID or its From."""

from datetime import UTC, datetime, timedelta

import pytest

from greenroom.mail import accounts
from tests.support import servers
from tests.support.dovecot import Dovecot
from tests.support.mails import HOST, bounce_of, mail, pitch
from tests.support.smtp import SmtpServer

TELL_THE_ID = ["outlook", "ses"]
LOGIN = Dovecot.user


@pytest.fixture
def imap():
    with Dovecot() as server:
        yield server


def invite(bench, provider, **headers):
    bench.smtp.replaces_ids_like = provider
    bench.answer(bench.receive(pitch(**headers)), "approve")
    with bench.ledger.read() as books:
        assert books.outbox.of_case(1)[0].message_id != bench.sent[0]["Message-ID"]
    return bench.sent[0]


def short_bounce(message_id):
    text = f"Delivery to pat@agency.example failed: user unknown.\n\nMessage-ID: {message_id}\n"
    return mail(text, "MAILER-DAEMON@mail.example", "Undelivered Mail Returned to Sender")


@pytest.mark.parametrize("returned_as", [b"message/rfc822", b"text/rfc822-headers"])
def test_a_bounce_that_returns_the_headers_reopens_the_case_whatever_its_id(new_bench, returned_as):
    bench = new_bench()
    bench.receive(bounce_of(invite(bench, "a silent relay")).replace(b"message/rfc822", returned_as))
    assert (bench.state(), "bounced" in bench.case().note) == ("awaiting-review", True)


@pytest.mark.parametrize("provider", TELL_THE_ID)
def test_a_bounce_that_gives_only_the_providers_id_reopens_the_case(bench, provider):
    bench.receive(short_bounce(invite(bench, provider)["Message-ID"]))
    assert (bench.state(), "bounced" in bench.case().note) == ("awaiting-review", True)


def test_the_host_is_told_of_a_bounce_that_may_be_ours(new_bench):
    bench = new_bench()
    bench.receive(short_bounce(invite(bench, "a silent relay")["Message-ID"]))
    assert (bench.state(), ["may be our reply" in each for each in bench.problems]) == ("invited", [True])


@pytest.mark.parametrize("provider", TELL_THE_ID)
def test_an_answer_that_refers_only_to_the_providers_id_joins_its_case(new_bench, provider):
    bench = new_bench()
    theirs = invite(bench, provider)["Message-ID"]
    answer = f"From: lee@home.example\nSubject: Hello\nIn-Reply-To: {theirs}\n\nPat passed this on."
    assert bench.store(answer.encode()) == [1]


@pytest.mark.parametrize("provider", ["outlook", "a silent relay"])
def test_an_unconfirmed_reply_is_settled_from_sent_under_another_id(new_bench, imap, provider):
    bench = new_bench(IMAP_URL=imap.url, start=datetime.now(UTC))
    bench.smtp.drop_next()
    theirs = invite(bench, provider)["Message-ID"]
    with bench.ledger.read() as books:
        ours = books.outbox.of_case(1)[0].message_id
    assert (bench.state(), bench.parts.mailbox.has_sent(ours)) == ("unconfirmed", False)

    imap.append(bench.smtp.envelopes[0].content, folder="Sent")
    bench.work()
    assert (bench.state(), bench.parts.mailbox.has_sent(ours)) == ("invited", True)
    bench.receive(short_bounce(theirs))
    assert bench.state() == "awaiting-review"


def own_mail(sender):
    return mail("Lunch?", sender, To="friend@b.example").as_bytes()


def test_gmail_is_given_no_reply_until_it_is_known_to_send_from_our_address(new_bench, imap, monkeypatch):
    # Gmail is known by its host's name alone, so let the name of our own servers pass for it.
    monkeypatch.setattr(accounts, "GOOGLE_DOMAINS", (servers.HOST.partition(".")[2],))
    imap.append(own_mail(LOGIN), own_mail(f"not-{HOST}"), folder="Sent")
    with SmtpServer(user=LOGIN, password="app-password") as gmail:
        gmail.sends_only_as = LOGIN
        bench = new_bench(IMAP_URL=imap.url, SMTP_URL=gmail.url, start=datetime.now(UTC))
        bench.answer(bench.receive(pitch()), "approve")
        assert (gmail.messages, ["Send mail as" in each for each in bench.problems]) == ([], [True])

        gmail.sends_only_as = None
        imap.append(own_mail(HOST), folder="Sent")
        bench.work()
        assert (bench.state(), HOST in gmail.messages[0]["From"], bench.problems) == ("invited", True, [])


def test_replies_wait_once_one_is_seen_to_have_left_from_another_address(new_bench, imap):
    now = datetime.now(UTC)
    imap.append(own_mail(HOST), folder="Sent", received=now - timedelta(days=1))
    bench = new_bench(IMAP_URL=imap.url, start=now)
    bench.smtp.sends_only_as = LOGIN
    bench.answer(bench.receive(pitch()), "approve")
    imap.delete(2, "Sent")
    imap.append(bench.smtp.envelopes[0].content, folder="Sent", received=now - timedelta(minutes=1))
    bench.answer(bench.receive(pitch("Bo Lind", sender="bo@b.example")), "approve")
    assert (len(bench.sent), [f"sent a reply as {LOGIN}" in each for each in bench.problems]) == (1, [True])

    imap.append(own_mail(HOST), folder="Sent")
    bench.work()
    assert (len(bench.sent), bench.problems) == (2, [])


@pytest.mark.parametrize(
    ("url", "author", "shown"),
    [
        ("smtps://ada@gmail.com:pw@smtp.gmail.com", "hello@show.example", "ada@gmail.com"),
        ("smtps://ada:pw@smtp.gmail.com", "hello@show.example", "ada@gmail.com"),
        ("smtps://a.da@googlemail.com:pw@smtp.gmail.com", "Ada@gmail.com", None),
        ("smtps://ada@show.example:pw@smtp-relay.gmail.com", "hello@show.example", None),
        ("smtps://ada@show.example:pw@smtp.show.example", "hello@show.example", None),
    ],
)
def test_only_gmail_with_another_login_is_suspected(url, author, shown):
    assert accounts.parse_account("SMTP_URL", url).would_replace(author) == shown
