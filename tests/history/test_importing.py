"""Importing past mail, with the real local agents."""

import json
import mailbox
import zipfile

import pytest
from sqlalchemy import select

from greenroom.actions import history
from greenroom.base.errors import UserError
from greenroom.ledger.records.show import Episodes
from greenroom.ledger.schema import past_mails
from greenroom_agents.contracts import Outcome, RecentGuest
from tests.history.past import FULL, NO, PAT, YES, Past, answer, hosts_other_mail, on, pitched, write_mbox
from tests.support.dovecot import Dovecot
from tests.support.fake_openai import FakeOpenAI
from tests.support.mails import HOST, mail

THREE = [("Ada Okafor", "invited"), ("Ben Marsh", "declined"), ("Cleo Tan", "unanswered")]


def three_threads():
    """What came in, and what was sent."""
    ada, ben, cleo = pitched("Ada Okafor"), pitched("Ben Marsh", 2), pitched("Cleo Tan", 4)
    return [ada, ben, cleo], [answer(ada), answer(ben, NO, 3), hosts_other_mail()]


def stored_text(bench):
    with bench.ledger.engine.connect() as connection:
        return " ".join(connection.scalars(select(past_mails.c.text)))


def test_an_import_finds_each_outcome_opens_no_case_and_adds_nothing_twice(new_bench, database_url):
    past = Past(new_bench(DATABASE_URL=database_url))
    came, sent = three_threads()
    first = past.take(*sent, *came)
    threads = past.threads
    again = past.take(*came, *sent)
    past.bench.work()
    assert past.outcomes == past.learnt == THREE
    assert (first.tally.new, again.tally.new, again.tally.known, past.threads) == (6, 0, 6, threads)
    assert (past.bench.states, past.bench.sent) == ([], [])


@pytest.mark.parametrize("sent_first", [False, True])
def test_mail_of_a_later_import_completes_its_thread_which_keeps_its_number(past, sent_first):
    came, sent = three_threads()
    done = past.take(*(sent if sent_first else came))
    assert (past.learnt, bool(done.writers.hosts_mails)) == ([], sent_first)
    numbers = {each.id for each in past.threads}
    past.take(*(came if sent_first else sent))
    assert past.outcomes == THREE
    assert numbers < {each.id for each in past.threads}


@pytest.mark.parametrize("step", ["Reading", "Finding the pitches", "Reading your replies", "Learning"])
def test_an_import_that_is_stopped_at_any_step_ends_as_one_that_was_not(past, step):
    def start(doing, total):
        def advance():
            if doing == step:
                raise KeyboardInterrupt

        return advance

    came, sent = three_threads()
    with pytest.raises(KeyboardInterrupt):
        past.take(*came, *sent, start=start)
    past.take(*came, *sent)
    assert past.outcomes == THREE


def test_a_takeout_zip_and_a_maildir_of_the_same_mail_are_one_history(past, tmp_path):
    came, sent = three_threads()
    maildir = mailbox.Maildir(tmp_path / "Maildir")
    for folder, mails in ((maildir, came), (maildir.add_folder("Sent"), sent)):
        for each in mails:
            folder.add(each.as_bytes())
    spam = pitched("Dan Crook", 5)
    for label, mails in {"Archived": came, "Sent": sent, "Spam": [spam]}.items():
        for each in mails:
            each["X-Gmail-Labels"] = label
    with zipfile.ZipFile(tmp_path / "takeout.zip", "w") as takeout:
        everything = write_mbox(tmp_path / "all.mbox", [*came, *sent, spam])
        takeout.write(everything, "Takeout/Mail/All mail Including Spam and Trash.mbox")
        takeout.writestr("Takeout/archive_browser.html", "<html></html>")
    assert past.read(tmp_path / "takeout.zip").tally.skipped == 1
    assert past.read(tmp_path / "Maildir").tally.new == 0
    assert past.outcomes == THREE


def test_an_automatic_reply_and_a_forward_to_a_colleague_are_no_answer(past):
    ada = pitched()
    away = answer(ada, "I am away until Monday.", Auto_Submitted="auto-replied")
    quoted = f"---------- Forwarded message ---------\nFrom: {PAT}\nSubject: {ada['Subject']}\n\n"
    forward = answer(
        ada,
        f"Yes please!\n\n{quoted}{ada.get_content()}",
        To="lou@show.example",
        Subject=f"Fwd: {ada['Subject']}",
    )
    past.take(ada, away, forward, hosts_other_mail())
    assert past.learnt == [("Ada Okafor", "unanswered")]


def test_a_pitch_that_the_host_forwarded_to_the_show_is_its_writers(past):
    ada = pitched()
    text = f"---------- Forwarded message ---------\nFrom: {PAT}\nSubject: {ada['Subject']}\n\n{ada.get_content()}"
    forward = mail(text, HOST, f"Fwd: {ada['Subject']}", Date=on(0), X_Gmail_Labels="Sent")
    past.take(forward, answer(ada))
    assert [(each.sender, each.outcome) for each in past.threads] == [("pat@agency.example", "invited")]


def test_a_full_season_a_recent_pitch_and_the_hosts_own_invitation_teach_nothing(past):
    full = pitched("Ada Okafor")
    asked = mail(
        "Would you come on my podcast?", HOST, "An invitation", To="Ben <ben@marsh.example>", Date=on(3)
    )
    glad = pitched("Ben Marsh", 4, "ben@marsh.example", answers=asked)
    done = past.take(full, answer(full, FULL), asked, glad, answer(glad, YES, 5), pitched("Cleo Tan", 9))
    assert done.writers.likely_own is None
    assert [each.basis for each in past.threads] == ["not-now", "host-began", "too-recent"]
    assert past.threads[0].outcome == "declined"
    assert past.learnt == []


def test_a_guest_who_aired_afterwards_was_invited_even_by_a_feed_that_is_imported_later(past):
    came, sent = three_threads()
    past.take(*came, *sent)
    guests = past.bench.home / "recent_guests.json"
    guests.write_text(json.dumps([{"name": "Ben Marsh", "date": "2025-11-01"}, {"name": "Cleo Brandt"}]))
    assert past.learnt == THREE
    with past.bench.ledger.write() as books:
        books.of(Episodes).replace_all([RecentGuest(name="Dr. Ben Marsh", date="2026-06-01")])
    assert past.outcomes == past.learnt == [THREE[0], ("Ben Marsh", "invited"), THREE[2]]


def test_a_warm_reply_to_a_listener_is_no_invitation_and_is_not_kept(past):
    text = "I just wanted to say thank you for the episode on lifts. I listen every week on my way to work."
    thanks = mail(text, "Sam Ode <sam@postbox.example>", "Thank you", Date=on(0))
    past.take(thanks, answer(thanks, "Yes, I would love that. Between ourselves, my brother is ill."))
    assert [each.basis for each in past.threads] == ["not-a-pitch"]
    assert "brother" not in stored_text(past.bench)


def test_a_correction_counts_at_once_and_outlasts_later_imports(past):
    came, sent = three_threads()
    past.take(*came, *sent)
    assert past.learnt == THREE
    history.correct(past.context, past.pitches[2].id, Outcome.INVITED)
    history.correct(past.context, past.pitches[1].id, Outcome.OTHER)
    past.take(*came, *sent, answer(came[2], NO, 6))
    assert past.learnt == [THREE[0], ("Cleo Tan", "invited")]
    with pytest.raises(UserError, match="no thread 99999999999;"):
        history.correct(past.context, 99_999_999_999, Outcome.INVITED)


def test_newsletters_are_not_sorted_and_their_text_and_the_hosts_other_mail_are_not_kept(past):
    bulk = {"List_Unsubscribe": "<mailto:off@list.example>", "Precedence": "bulk"}
    news = mail("This week: ten marmalades.", "news@list.example", "Issue 12", Date=on(0), **bulk)
    past.take(news, pitched(**bulk), hosts_other_mail())
    assert [each.basis for each in past.threads] == ["bulk", "silence", "host-began"]
    text = stored_text(past.bench)
    assert ("sewers" in text, "marmalades" in text, "Friday" in text) == (True, False, False)


def test_an_address_that_answers_for_the_show_is_named_and_counts_once_it_is_known(new_bench):
    ada = pitched(To="imogen@home.example")
    mails = ada, answer(ada, sender="imogen@home.example")
    past = Past(new_bench())
    writers = past.take(*mails).writers
    assert (writers.hosts_mails, writers.likely_own, past.learnt) == (0, "imogen@home.example", [])
    past = Past(new_bench(GREENROOM_OWN_ADDRESSES="imogen@home.example"))
    past.take(*mails)
    assert past.learnt == [("Ada Okafor", "invited")]


@pytest.mark.parametrize(("name", "named"), [("Imogen Hart", "other@home.example"), ("Raj Rao", None)])
def test_a_second_address_is_named_if_it_answers_under_the_hosts_name(new_bench, name, named):
    past = Past(new_bench(GREENROOM_OWN_ADDRESSES="imogen@show.example"))
    ada = pitched(To="imogen@show.example")

    assert past.take(ada, answer(ada, sender=f"{name} <other@home.example>")).writers.likely_own == named


def test_a_pitch_that_is_a_case_counts_once_and_by_the_hosts_verdict(past):
    ada = pitched()
    case_id = past.bench.store(ada)[0]
    past.take(ada, hosts_other_mail())
    assert (past.outcomes, past.learnt) == ([("Ada Okafor", "unanswered")], [])
    ada_again = mail("Guest: Ada Okafor\nThis is a good pitch.", answers=ada)
    past.bench.receive(ada_again)
    past.bench.decide(case_id, "approve")
    assert [(each.id, each.outcome) for each in past.bench.parts.library.show().history] == [
        ("case-1", "invited")
    ]


def test_no_import_or_backtest_asks_the_language_model(new_bench):
    with FakeOpenAI() as model:
        past = Past(new_bench(OPENAI_API_KEY="key", OPENAI_BASE_URL=model.url))
        came, sent = three_threads()
        past.take(*came, *sent)
        assert history.backtest(past.context)[0].pitches == 3
        assert model.requests == []


def test_without_the_hosts_address_nothing_is_imported(new_bench):
    past = Past(new_bench(GREENROOM_FROM="", SMTP_URL=None))
    with pytest.raises(UserError, match="set GREENROOM_FROM"):
        past.take(pitched())


@pytest.mark.parametrize("use", ["Archive", "All"])
def test_the_live_mailbox_is_read_by_special_use_without_a_change_and_only_its_news_again(new_bench, use):
    folder = f'namespace inbox {{\n mailbox "Old" {{\n auto = create\n special_use = \\{use}\n }}\n}}\n'
    (ada, ben, cleo), (yes, no, other) = three_threads()
    with Dovecot(sent="Envoi", settings=folder) as imap:
        imap.create_folder("Private")
        placed = {
            "INBOX": [ada],
            "Old": [ben, cleo],
            "Envoi": [yes, other],
            "Private": [pitched("Dan Crook")],
        }
        for name, mails in placed.items():
            imap.append(*(each.as_bytes() for each in mails), folder=name)
        before = [imap.mails(name) for name in placed]
        past = Past(new_bench(IMAP_URL=imap.url))
        history.import_mail(past.context, None)
        assert [imap.mails(name) for name in placed] == before
        assert past.outcomes == [THREE[0], ("Ben Marsh", "unanswered"), THREE[2]]

        imap.append(no.as_bytes(), folder="Envoi")
        tally = history.import_mail(past.context, None).tally
        assert (tally.new, tally.known, past.outcomes) == (1, 0, THREE)

        history.clear(past.context)
        assert history.import_mail(past.context, None).tally.new == 6
