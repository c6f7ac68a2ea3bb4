"""An exported mailbox, stored in auto mode."""

from greenroom.inbox.intake import store
from greenroom.mail.files.sources import read_paths
from tests.support.mails import mail, pitch


def test_of_an_export_only_new_unanswered_pitches_are_declined(new_bench, tmp_path):
    bench = new_bench(mode="auto")
    today = f"From - {bench.clock():%a %b %d %H:%M:%S %Y}\n"
    fresh, spam, undated, answered = (
        pitch(f"Guest No{n}", "bad", sender=f"pr@agency{n}.example") for n in "abcd"
    )
    answer = mail("Yes, do come.", "alias@post.example", answers=answered, To="pr@agencyd.example")
    entries = [
        (today, fresh),
        (f"{today}X-Gmail-Labels: Spam\n", spam),
        ("From \n", undated),
        (today, answered),
        (f"{today}X-Gmail-Labels: Sent\n", answer),
    ]
    (tmp_path / "Inbox.mbox").write_bytes(
        b"\n".join(above.encode() + each.as_bytes() for above, each in entries)
    )

    for incoming in read_paths([tmp_path / "Inbox.mbox"], bench.parts.reader):
        with bench.ledger.write() as books:
            store(books, incoming, bench.policy)
    bench.work()

    assert bench.states == ["held", "ignored", "awaiting-review", "taken-over"]
