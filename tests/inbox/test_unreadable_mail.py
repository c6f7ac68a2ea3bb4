"""No mail is lost in silence: not one that is too large, nor one that the server keeps back."""

import mailbox
from datetime import UTC, datetime
from email.policy import default

import pytest

from greenroom.inbox.intake import store
from greenroom.mail.files.sources import read_paths
from tests.support.dovecot import Dovecot
from tests.support.imap_relay import WAYS, ImapRelay
from tests.support.mails import HOST, bad_pitches, mail, pitch

ACCEPTS = "The second time works for me."


@pytest.fixture
def imap():
    with Dovecot() as server:
        yield server


@pytest.fixture
def relay(imap):
    with ImapRelay(imap) as relay:
        yield relay


@pytest.fixture
def live(new_bench, relay):
    bench = new_bench(IMAP_URL=relay.url, start=datetime.now(UTC))
    bench.work()
    return bench


def invite(bench):
    bench.answer(bench.receive(pitch()), "approve")
    return bench.sent[0]


def with_videos(message, sizes, *, text_last=False):
    """The bytes, with an attachment of so many megabytes for each size."""
    for number in range(len(sizes)):
        message.add_attachment(b"VIDEO!", maintype="video", subtype="mp4", filename=f"reel{number}.mp4")
    if text_last:
        message.get_payload().reverse()
    raw = message.as_bytes(policy=default)
    for size in sizes:
        raw = raw.replace(b"VklERU8h\n", (b"QUJD" * 19 + b"\n") * (size * 2**20 // 77), 1)
    return raw


def ingest(bench, path):
    with bench.ledger.write() as books:
        return [store(books, each, bench.policy) for each in read_paths([path], bench.parts.reader)]


def test_a_guest_who_accepts_in_a_33_mb_mail_is_heard_once_by_any_way(imap, live, tmp_path):
    raw = with_videos(mail(ACCEPTS, answers=invite(live)), [33], text_last=True)
    imap.append(raw)
    live.work()
    assert (live.states, live.case().question, live.problems) == (["awaiting-review"], "time", [])

    (tmp_path / "large.eml").write_bytes(raw)
    assert [each.is_new for each in ingest(live, tmp_path / "large.eml")] == [False]


def test_an_mbox_gives_the_text_of_a_mail_with_many_large_attachments_and_the_next_mail(new_bench, tmp_path):
    bench, box = new_bench(), mailbox.mbox(tmp_path / "all.mbox")
    box.add(with_videos(mail(ACCEPTS), [1] * 35, text_last=True))
    box.add(pitch().as_bytes(policy=default))
    box.close()

    large, following = (each.mail for each in read_paths([tmp_path / "all.mbox"], bench.parts.reader))
    assert (large.text, [each.text for each in large.attachments]) == (ACCEPTS, [None] * 35)
    assert following.subject == "Guest idea: Ada Okafor"


@pytest.mark.parametrize("in_the_thread", [True, False])
@pytest.mark.parametrize(("line", "count"), [(b"x" * 999, 33_000), (b"", 1_100_000)], ids=["large", "long"])
def test_the_host_is_told_of_a_guests_mail_that_cannot_be_read(new_bench, in_the_thread, line, count):
    bench = new_bench()
    invitation = invite(bench)
    bench.receive(
        mail(ACCEPTS, answers=invitation if in_the_thread else None).as_bytes() + (line + b"\n") * count
    )

    with bench.ledger.read() as books:
        [notice] = books.notices.standing()
    assert (bench.states, notice.case_ids) == (["invited", "refused"], [1])
    assert "from pat@agency.example could not be read" in notice.text


def test_a_reply_by_the_host_stands_the_case_down_even_if_it_cannot_be_read(imap, live):
    original = pitch()
    live.receive(original)
    answer = mail("Yes please!", HOST, To="pat@agency.example", answers=original)
    imap.append(answer.as_bytes() + b"\r\n" * 1_100_000, folder="Sent")
    live.work()
    assert live.states == ["taken-over"]


def test_a_strangers_unreadable_mail_is_only_listed(new_bench):
    bench = new_bench()
    bench.receive(pitch().as_bytes() + b"\n" * 1_100_000)
    assert (bench.states, bench.case().sender, bench.problems) == (["refused"], "pat@agency.example", [])


@pytest.mark.parametrize("way", WAYS)
def test_a_mail_that_the_server_keeps_back_holds_up_nothing_and_is_read_when_it_comes(imap, relay, live, way):
    relay.withheld[2] = way
    imap.append(
        *(pitch(name, sender=f"{name[:3]}@a.example").as_bytes() for name in ("Ann A", "Bob B", "Cyd C"))
    )
    live.work()
    live.answer(1, "approve")
    [problem] = live.problems
    assert (live.states, len(live.sent)) == (["invited", "awaiting-review"], 1)
    assert ("Guest idea: Bob B" in problem) is (way != "unlisted")

    relay.withheld.clear()
    live.work()
    assert (len(live.states), live.case(3).guest_name, live.problems) == (3, "Bob B", [])


def test_a_withheld_mail_that_the_host_removes_is_asked_for_no_more(imap, relay, live):
    relay.withheld[1] = "no"
    imap.append(pitch().as_bytes())
    live.work()
    assert len(live.problems) == 1

    imap.delete(1)
    live.work()
    assert (live.states, live.problems) == ([], [])


def test_a_server_that_hands_over_nothing_is_an_outage_and_replies_wait(imap, relay, live):
    live.receive(pitch())
    relay.withheld |= dict.fromkeys(range(1, 5), "no")
    imap.append(*(each.as_bytes() for each in bad_pitches(4)))
    live.answer(1, "approve")
    assert (live.sent, len(live.problems)) == ([], 1)

    relay.withheld.clear()
    live.work()
    assert (len(live.sent), len(live.states), live.problems) == (1, 5, [])
