"""The host corrects who is who, in Slack."""

from tests.conversations.steps import ADA, KIM, PAT, book, cast_of, invite, reached, say
from tests.support.bench import ANN, STRANGER
from tests.support.mails import mail, pitch
from tests.support.slack import text_of


def open_people(bench, case_id=1):
    bench.tap(bench.card(case_id), "People…")
    return bench.dialog


def test_one_tap_accepts_a_new_address_and_its_time_is_then_asked(slack_bench):
    bench = slack_bench
    offered = invite(bench)
    say(bench, "The second one works for me.", ADA)
    assert "new address" in text_of(bench.card())

    bench.tap(bench.card(), "Accept ada@home.example", STRANGER)
    assert bench.case().correspondent == PAT
    bench.tap(bench.card(), "Accept ada@home.example")
    bench.wait(minutes=2)
    assert len(bench.sent) == 1
    bench.answer(1, "approve")

    assert (bench.case().booking.booked, reached(bench)[1]) == (offered[1], ["ada@home.example"])


def test_a_hand_over_changes_nothing_until_it_is_accepted(slack_bench):
    bench = slack_bench
    invite(bench)
    say(bench, "My colleague Kim, copied here, will take it from here.", Cc=f"Kim Park <{KIM}>")
    assert (bench.case().correspondent, "hand over to Kim Park" in text_of(bench.card())) == (PAT, True)

    bench.tap(bench.card(), f"Accept {KIM}")
    bench.work()
    assert bench.states == ["invited"]
    say(bench, "The first one works for Ada.", KIM)
    bench.answer(1, "approve")
    assert reached(bench)[1] == [KIM]


def test_a_strangers_mail_is_split_off_with_one_tap(slack_bench):
    bench = slack_bench
    book(bench)
    say(bench, "Could I come on the show too?", KIM)
    bench.tap(bench.card(), "Not about this case")
    bench.work()

    assert (bench.states, bench.case(2).correspondent) == (["booked", "awaiting-review"], KIM)
    assert cast_of(bench).get(KIM) is None


def test_the_dialog_renames_readdresses_and_drops_at_once(slack_bench):
    bench = slack_bench
    bench.receive(pitch(Cc=KIM))
    dialog, pat = open_people(bench), cast_of(bench).get(PAT)
    bench.slack.submit(ANN, dialog, {"correspondent": KIM, "guest": "Ada Obi", f"person-{pat.id}": "dropped"})
    bench.work()
    assert "Ada Obi" in text_of(bench.card())

    bench.answer(1, "approve")
    assert (reached(bench), cast_of(bench).get(PAT).dropped) == ([[KIM]], True)
    assert "Pat" not in bench.sent[0].get_content()


def test_the_dialog_changes_nothing_if_part_of_it_is_refused(slack_bench):
    bench = slack_bench
    bench.receive(pitch())
    answer = bench.slack.submit(ANN, open_people(bench), {"guest": "Ada Obi", "added": "not-an-address"})

    assert "is not an address" in str(answer.payload)
    assert bench.case().guest_name == "Ada Okafor"


def test_two_cases_are_merged_from_the_dialog(slack_bench):
    bench = slack_bench
    bench.receive(pitch(), pitch(sender=KIM))
    bench.tap(open_people(bench, 2), "Merge it")
    bench.slack.submit(ANN, bench.dialog, {"into": "1"})
    bench.work()
    assert (bench.states, bench.state(2)) == (["awaiting-review"], "merged")

    bench.answer(1, "approve")
    assert (reached(bench), cast_of(bench).has_a_say(KIM)) == ([[PAT]], True)


def test_a_further_guest_is_split_off_from_the_dialog(slack_bench):
    bench = slack_bench
    bench.receive(mail("Guest: Ada Okafor\nThis is a good pitch.\n\nOr have Bo Lindgren, on bridges."))
    bench.tap(open_people(bench), "Split this")
    bench.slack.submit(ANN, bench.dialog, {"guest": "Bo Lindgren"})
    bench.work()

    assert [bench.case(each).guest_name for each in (1, 2)] == ["Ada Okafor", "Bo Lindgren"]
