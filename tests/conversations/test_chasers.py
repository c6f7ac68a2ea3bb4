"""Mail that a person has claimed, and whose sender is still waiting."""

import pytest

from greenroom.cases.presenting.overview import read_overview
from greenroom.digest.weekly import read_digest
from tests.support.mails import HOST, mail

CHASERS = [
    "Any update on this?",
    "Just following up. Thanks!",
    "Thanks!",
    "REPEAT",
]


@pytest.mark.parametrize("chaser", CHASERS)
@pytest.mark.parametrize(("kind", "in_thread"), [("bug", True), ("other", False), ("refund", True)])
def test_a_chaser_is_in_the_queue_and_the_digest(new_bench, kind, chaser, in_thread):
    bench = new_bench()
    text = f"kind: {kind}\nThe feed has stopped working on my phone since last week. Thanks."
    first = mail(text, subject="The feed")
    bench.answer(bench.receive(first), "takeover")
    bench.clock.advance(days=14)
    chaser = chaser.replace("REPEAT", text)
    bench.receive(mail(chaser, answers=first) if in_thread else mail(chaser, subject="Re: The feed"))

    with bench.ledger.read() as books:
        assert [case.id for case in read_overview(books, 10).queue] == [1]
        assert read_digest(books, bench.policy).waiting == 1


def test_once_they_have_been_answered_thanks_need_nobody_but_a_repeat_does(new_bench):
    bench, text = new_bench(), "kind: bug\nThe feed has stopped working on my phone. Thanks."
    first = mail(text)
    bench.answer(bench.receive(first), "takeover")
    bench.receive(mail("It is fixed.", HOST, answers=first, To="pat@agency.example"))
    bench.receive(mail("Thanks!", answers=first))
    assert bench.states == ["taken-over"]
    bench.receive(mail(text, answers=first))
    assert bench.states == ["awaiting-review"]
