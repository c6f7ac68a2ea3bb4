"""What a host does, in bulk."""

from greenroom.autonomy.trust import read_trust
from tests.support.mails import pitch


def receive(bench, count, quality="bad"):
    """Pitches of new guests from new senders. Returns their case ids."""
    start = len(bench.states)
    mails = [
        pitch(f"Guest Number{n}", quality, sender=f"pr@agency{n}.example")
        for n in range(start, start + count)
    ]
    case_ids = bench.store(*mails)
    bench.work()
    return case_ids


def answer(bench, case_ids, verdict):
    for case_id in case_ids:
        # An invitation comes back with other times if another guest has been offered these.
        if bench.decide(case_id, verdict).state != "decided":
            assert bench.decide(case_id, verdict).state == "decided"


def trust(bench):
    with bench.ledger.read() as books:
        return read_trust(books, bench.policy)


def mode(bench):
    with bench.ledger.read() as books:
        return books.controls.mode
