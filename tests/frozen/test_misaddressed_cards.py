"""Release 0.1.0 drafted replies to whoever wrote last. `misaddressed` holds three such cards, as it stored them."""

from pathlib import Path

from tests.frozen import dump
from tests.frozen.freeze import RELEASES
from tests.frozen.stories import START
from tests.support.bench import ANN
from tests.support.fake_stripe import FakeStripe

ROWS = Path(__file__).with_name("misaddressed")


def test_cards_drafted_for_a_bystander_are_replaced_and_reach_the_right_people(new_bench, empty_database_url):
    dump.load(RELEASES / "0.1.0", empty_database_url, ROWS)
    with FakeStripe() as stripe:
        stripe.restore(dump.read_lines(ROWS / "stripe.jsonl"))
        bench = new_bench(slack=True, start=START, DATABASE_URL=empty_database_url, **stripe.env)
        bench.slack.restore(dump.read_lines(ROWS / "slack.jsonl"))
        for case_id in (1, 2, 3):
            bench.slack.react(ANN, bench.card(case_id), "white_check_mark")
        bench.wait(hours=1)
        bench.wait(minutes=2)
        assert (bench.sent, stripe.refunds) == ([], [])

        for case_id in (2, 3):
            bench.answer(case_id, "approve")

        assert (bench.case(1).stage, bench.case(2).stage) == ("booked", "invited")
        assert [each.rcpt_tos for each in bench.smtp.envelopes] == [["sam@two.example"], ["jo@home.example"]]
        assert [each["amount"] for each in stripe.refunds] == [1500]
