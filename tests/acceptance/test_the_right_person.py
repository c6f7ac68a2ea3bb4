"""Conversations with several people, through the real command and with the local agents."""

from datetime import datetime, timedelta
from email import message_from_bytes, policy

import pytest

from tests.support.fake_stripe import FakeStripe
from tests.support.mails import HOST, calendar_reply, mail
from tests.support.process import Greenroom
from tests.support.shared import shared_data
from tests.support.smtp import SmtpServer

LINK = "https://studio.example/room-7"
PAT, KIM = "Pat Lee <pat@agency.example>", "Kim Park <kim@elsewhere.example>"
ADA = "Ada Okafor <ada@home.example>"
CLIENTS = {
    "Ada Okafor": "ran the sewers of Leeds for twenty years. She can explain why storm drains overflow.",
    "Bo Lindgren": "is a bridge inspector with 15 years in Oslo. He can talk about how road salt eats concrete.",
    "Cy Moreau": "is the founder of a crypto exchange. He can talk about getting rich with tokens.",
}


class Show(Greenroom):
    def __init__(self, home, smtp):
        settings = {"GREENROOM_FROM": HOST, "SMTP_URL": smtp.url, "GREENROOM_RECORDING_LINK": LINK}
        super().__init__(home, **settings, GREENROOM_TIMEZONE="UTC", GREENROOM_RECORDINGS_PER_WEEK=10)
        self.smtp = smtp

    def receive(self, *mails):
        self.ingest(*mails)
        self("run", "--until-idle")

    def answer(self, *verdicts):
        for case_id, verdict in verdicts:
            self("decide", case_id, verdict)
        self("run", "--until-idle")

    def reply(self, words, sender=PAT, to=-1, **headers):
        self.receive(mail(words, sender, answers=self.smtp.messages[to], **headers))

    def invite(self, guest="Ada Okafor", **headers):
        self.receive(pitch_of(guest, **headers))
        case = self.cases[-1]
        self.answer((case["id"], "approve"))
        return case["proposed_times"]

    def book(self, **headers):
        offered = self.invite(**headers)
        self.reply("The second one works for us.")
        self.answer((1, "approve"))
        assert self.states == ["booked"]
        return offered[1]

    @property
    def cases(self):
        return self.json("list")

    @property
    def reached(self):
        return [envelope.rcpt_tos for envelope in self.smtp.envelopes]

    def case(self, case_id=1):
        return self.json("show", case_id)[0]

    def text(self, number=-1):
        return self.smtp.messages[number].get_body(("plain",)).get_content()


def pitch_of(guest, sender=PAT, **headers):
    text = f"Hi Imogen,\n\nI would like to suggest my client {guest}, who {CLIENTS[guest]}\n\nBest,\nPat"
    return mail(text, sender, f"Guest idea: {guest}", **headers)


@pytest.fixture
def show(tmp_path):
    with SmtpServer() as smtp:
        command = Show(tmp_path, smtp)
        command("mode", "review")
        yield command


@pytest.fixture
def stripe(show):
    with FakeStripe() as stand_in:
        show.settings |= stand_in.env
        stand_in.add_charge(stand_in.add_customer("jo@home.example", "Jo Adler"), 1500)
        stand_in.add_charge(stand_in.add_customer("kim@elsewhere.example", "Kim Park"), 12000)
        yield stand_in


def refund_request(**headers):
    text = "I was charged $15 for the membership last week and I would like a refund, please."
    return mail(text, "Jo Adler <jo@home.example>", "Refund request", **headers)


def test_the_customer_who_asked_is_refunded_and_not_one_who_was_copied(show, stripe):
    request = refund_request(Cc=KIM)
    show.receive(request)
    show.receive(mail("I am keeping my own membership", KIM, answers=request))
    show.answer((1, "approve"))

    assert ([each["amount"] for each in stripe.refunds], show.reached) == ([1500], [["jo@home.example"]])
    assert show.states == ["refunded"]


@pytest.mark.parametrize("in_its_thread", [False, True])
def test_a_bug_report_beside_an_open_refund_has_its_own_case(show, stripe, in_its_thread):
    request = refund_request()
    show.receive(request)
    text = "The player on your website crashes with an error when I press play on episode 12 in Safari."
    show.receive(mail(text, request["From"], "Player is broken", answers=request if in_its_thread else None))
    show.answer((1, "approve"))

    assert [(each["kind"], each["state"]) for each in show.cases] == [
        ("refund", "refunded"),
        ("bug", "awaiting-review"),
    ]


def test_someone_copied_who_asks_to_be_dropped_is_dropped_and_the_pitcher_is_invited(show):
    pitch = pitch_of("Ada Okafor", Cc=KIM)
    show.receive(pitch)
    show.receive(mail("wrong person, drop me", KIM, answers=pitch))
    show.answer((1, "approve"))

    assert (show.reached, show.cases[0]["guest_name"]) == ([["pat@agency.example"]], "Ada Okafor")
    assert [(each["role"], each["dropped"]) for each in show.json("people", 1)] == [
        ("representative", False),
        ("copied", True),
    ]


def test_a_booking_stands_when_someone_copied_withdraws(show):
    start = show.book(Cc=KIM)
    show.reply("I have to withdraw", KIM)

    case = show.case()
    assert (case["stage"], case["booking"]["booked"], set(case["drafts"])) == ("booked", start, {"ask"})
    assert show.attempt("decide", 1, "approve").returncode == 1
    show.answer((1, "discard"))
    assert (show.states, len(show.reached)) == (["booked"], 2)


@pytest.mark.parametrize("in_the_thread", [True, False])
def test_nothing_reaches_a_new_address_until_the_host_accepts_it(show, in_the_thread):
    offered = show.invite()
    ours = show.smtp.messages[0] if in_the_thread else None
    show.receive(mail("The second one works for me.", ADA, "Recording", answers=ours))
    refused = show.attempt("decide", 1, "approve")
    show("run", "--until-idle")
    assert (refused.returncode, "accept" in refused.stderr, len(show.reached)) == (1, True, 1)

    assert "now go to ada@home.example" in show("decide", 1, "accept")
    show.answer((1, "approve"))
    assert (show.reached[1], LINK in show.text()) == (["ada@home.example"], True)
    assert [(each["state"], each["proposed_times"]) for each in show.cases] == [("booked", offered[1:2])]


def test_a_namesake_of_a_booked_guest_gets_a_case_of_their_own(show):
    show.book()
    text = (
        "Hi Imogen,\n\nI am a bus driver in Lagos with 12 years on the night routes. I would love to come on "
        "the show and talk about how timetables really get made.\n\nAda Okafor"
    )
    show.receive(mail(text, "Ada Okafor <ada@buses.example>", "Guest pitch: night buses"))

    assert [(each["state"], each["sender"]) for each in show.cases] == [
        ("booked", "pat@agency.example"),
        ("awaiting-review", "ada@buses.example"),
    ]


def test_the_link_goes_to_the_guest_the_correspondent_and_those_whom_the_host_adds(show):
    show.invite(To=f"{HOST}, hello@othershow.example", Cc=f"{ADA}, Ada Brandt <ada@thirdshow.example>")
    show.reply("The second one works for us.", Cc="hello@othershow.example")
    show("person", 1, "editor@show.example", "--invite")
    show.answer((1, "approve"))

    assert show.reached == [
        ["pat@agency.example"],
        ["pat@agency.example", "ada@home.example", "editor@show.example"],
    ]


@pytest.mark.parametrize(
    ("words", "ending"),
    [("The second time works for Bo.", "booked"), ("Sorry, Bo Lindgren has to withdraw.", "cancelled")],
)
def test_an_answer_in_another_clients_thread_is_for_the_one_who_is_named(show, words, ending):
    show.invite("Ada Okafor")
    show.invite("Bo Lindgren")
    show.reply(words, to=0)
    assert show.states == ["invited", "awaiting-review"]

    show.answer((2, "approve"))
    assert (show.states, "About Bo Lindgren" in show.text()) == (["invited", ending], True)


def test_three_clients_get_three_verdicts_one_reply_and_two_bookings(show):
    lines = "\n\n".join(f"{name} {story}" for name, story in CLIENTS.items())
    show.receive(mail(f"Hi Imogen,\n\nI have three guests for you.\n\n{lines}\n\nBest,\nPat", PAT, "Guests"))
    assert [each["guest_name"] for each in show.cases] == list(CLIENTS)
    assert (
        len({show.case(case_id)["assessment"]["scores"]["topic_overlap_score"] for case_id in (1, 2, 3)}) == 3
    )

    show.answer((1, "approve"), (2, "approve"))
    assert show.reached == []
    show.answer((3, "decline"))
    assert (show.states, len(show.reached)) == (["invited", "invited", "declined"], 1)
    assert all(f"About {name}:" in show.text() for name in CLIENTS) and show.text().count("Hi Pat") == 1

    ada, bo, _ = (each["proposed_times"] for each in show.cases)
    bos_day = f"{datetime.fromisoformat(bo[2]):%A %-d %B at %H:%M}"
    show.reply(f"Hi Imogen,\n\nBo can do {bos_day}, and Ada will take the first option.\n\nPat")
    show.answer((1, "approve"), (2, "approve"))
    assert [(each["state"], each["proposed_times"]) for each in show.cases] == [
        ("booked", ada[:1]),
        ("booked", bo[2:]),
        ("declined", []),
    ]


@pytest.mark.parametrize("flags", [[], ["--mentions"]])
def test_forgetting_someone_who_was_copied_erases_only_their_data(show, flags):
    start = show.book(Cc=KIM)
    show.reply("Which of my zeppelins should I bring?", KIM)
    text = "I run the tram depot in Graz and would love to come on the show to talk about night repairs."
    show.receive(mail(f"{text}\n\nKim Park", "Kim Park <kim@trams.example>", "Guest pitch"))
    show("forget", "kim@elsewhere.example", *flags)

    booked, namesake = show.case(1), show.case(2)
    assert (booked["state"], booked["booking"]["booked"], booked["guest_name"]) == (
        "booked",
        start,
        "Ada Okafor",
    )
    assert (namesake["state"], namesake["guest_name"]) == ("awaiting-review", "Kim Park")
    stored = b"".join(path.read_bytes() for path in (show.home / ".greenroom").glob("*.db*"))
    assert [word for word in (b"kim@elsewhere", b"zeppelin", b"storm drains") if word in stored] == [
        b"storm drains"
    ]


def test_accepting_the_calendar_invitation_or_asking_how_to_join_leaves_them_booked(show):
    start = show.book()
    show.receive(calendar_reply(show.smtp.messages[1], "pat@agency.example", "ACCEPTED"))
    assert (show.states, show.json("people", 1)[0]["rsvp"]) == (["booked"], "accepted")

    show.reply("How do I join?")
    case = show.case()
    assert (case["stage"], case["booking"]["booked"], set(case["drafts"])) == ("booked", start, {"ask"})
    show("decide", 1, "ask", "--text", "With the link in the invitation.")
    show("run", "--until-idle")
    assert (show.states, show.cases[0]["proposed_times"]) == (["booked"], [start])


def a_free_day(start, weeks):
    return f"{datetime.fromisoformat(start) + timedelta(weeks=weeks):%A %-d %B}"


def test_a_move_that_is_taken_back_cannot_be_approved(show):
    start = show.book()
    show.reply(f"Could we move it to {a_free_day(start, 1)} at 3pm?")
    assert show.states == ["awaiting-review"]
    show.reply("ignore that")

    assert show.attempt("decide", 1, "approve").returncode == 1
    assert [(each["state"], each["proposed_times"]) for each in show.cases] == [("booked", [start])]


@pytest.mark.parametrize("looks", [True, False])
def test_a_verdict_is_for_what_was_shown(show, looks):
    start = show.book()
    show.reply(f"Could we move it to {a_free_day(start, 1)} at 3pm?")
    if looks:
        show("show", 1)
    show.reply(f"Or rather, could we move it to {a_free_day(start, 2)} at 11am?")
    if looks:
        refused = show.attempt("decide", 1, "approve")
        assert (refused.returncode, show.states) == (1, ["awaiting-review"])
        assert all(
            words in refused.stdout + refused.stderr for words in ("When you looked", "15:00", "11:00")
        )
    show.answer((1, "approve"))

    assert datetime.fromisoformat(show.cases[0]["proposed_times"][0]).hour == 11


def test_thanks_after_a_decline_are_noted_without_a_card(show):
    show.receive(pitch_of("Cy Moreau"))
    show.answer((1, "decline"))
    show.reply("Understood, thanks. Love the show.")

    assert (show.states, [each["role"] for each in show.case()["mails"]]) == (
        ["declined"],
        ["opening", "noted"],
    )


def test_a_guest_who_writes_for_herself_is_shown_as_the_writer(show):
    show.invite(Cc=ADA)
    show.reply("The second one works for me.", ADA)

    (line,) = [each for each in show("show", 1).splitlines() if each.startswith("Sender")]
    assert line.split(None, 1)[1].strip() == "Ada Okafor (ada@home.example) · the guest"


def test_a_listener_who_nominates_a_neighbour_is_asked_for_an_introduction(show):
    text = (
        "Hi Imogen,\n\nLong-time listener here. You should have my neighbour Ada Okafor on the show. She ran "
        "the sewers of Leeds for twenty years and tells wonderful stories about storm drains.\n\nOmar"
    )
    omar = "Omar Pell <omar@post.example>"
    show.receive(mail(text, omar, "Guest suggestion"))
    show.answer((1, "approve"))
    assert ("introduce us" in show.text(), "times" in show.text()) == (True, False)
    assert [(each["state"], each["proposed_times"]) for each in show.cases] == [("asked", [])]

    show.reply("With pleasure! Ada, meet Imogen.", omar, Cc=ADA)
    show("decide", 1, "accept")
    show.answer((1, "approve"))
    assert (show.states, show.reached[1]) == (["invited"], ["ada@home.example"])
    assert show.text().startswith("Hi Ada,") and "these times" in show.text()


def field_mail(name, invitation=None):
    """The file's own quote has the times of one day, so today's invitation is put in its place."""
    raw = (shared_data("field") / name).read_text()
    if invitation:
        times = iter(line for line in invitation.splitlines() if line[:2] in ("1.", "2.", "3."))
        lines = [
            f"> {next(times)}" if line[:4] in ("> 1.", "> 2.", "> 3.") else line for line in raw.splitlines()
        ]
        raw = "\n".join(lines)
    return message_from_bytes(raw.encode(), policy=policy.default)


def test_a_choice_typed_under_one_of_our_times_takes_that_time(show):
    show.receive(field_mail("thread-pitch.eml"))
    show.answer((1, "approve"))
    offered = show.cases[0]["proposed_times"]
    show.receive(field_mail("thread-inline-choice.eml", show.text()))
    show.answer((1, "approve"))

    assert [(each["state"], each["proposed_times"]) for each in show.cases] == [("booked", offered[1:2])]


def test_an_assistants_answer_reaches_its_case_after_a_relay_replaced_our_message_id(show):
    show.receive(field_mail("thread-pitch.eml"))
    show.answer((1, "approve"))
    show.receive(field_mail("thread-rewritten-id.eml", show.text()))

    assert (show.states, show.case()["question"]) == (["awaiting-review"], "contact")
    assert [each["address"] for each in show.json("people", 1) if each["proposed"]] == ["tom@parcel.example"]


def test_the_host_renames_splits_and_merges_at_the_terminal(show):
    original = pitch_of("Ada Okafor")
    show.receive(original)
    show.receive(mail("Could I come on the show too?", KIM, answers=original))
    show("rename", 1, "Ada Obi")
    show("split", 1, "--mail", show.case()["mails"][-1]["id"])
    show("run", "--until-idle")
    assert [each["correspondent"] for each in show.cases] == ["pat@agency.example", "kim@elsewhere.example"]

    show("merge", 2, 1)
    show("person", 1, "kim@elsewhere.example", "--reply-to")
    assert "first choose someone else" in show.attempt("person", 1, "kim@elsewhere.example", "--drop").stderr
    show("run", "--until-idle")
    assert {each["role"] for each in show.case()["people"]} == {"representative"}
    show.answer((1, "approve"))
    assert (show.reached, show.cases[0]["guest_name"]) == ([["kim@elsewhere.example"]], "Ada Obi")
