import pytest

from greenroom.wiring.checks import build_checks


@pytest.mark.parametrize("setting", ["GREENROOM_SLACK_CHANNEL", "GREENROOM_BILLING_CHANNEL"])
@pytest.mark.parametrize("private", [True, False])
def test_doctor_says_when_cards_go_to_a_public_channel(new_bench, setting, private):
    bench = new_bench(slack=True, PORT=8000, **{setting: "C0CARDS"})
    bench.slack.add_channel("C0CARDS", private=private)
    assert ("C0CARDS is public" in build_checks(bench.parts)["slack"]()) is not private
