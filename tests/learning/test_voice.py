"""Edited drafts teach later ones."""

import re
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from greenroom.domain.cases.approval import Draft, Verdict
from greenroom.domain.replies.drafts import ASK_FOR_TIMES, INSUFFICIENT
from greenroom.domain.replies.edits import Edit
from greenroom.learning.habits import learn_habits
from greenroom.learning.voice import as_the_host_edits
from greenroom.review import verdicts
from tests.support.bench import PERSON
from tests.support.mails import pitch

SENDERS = ["Pat Lee", "Sam Roy", "Kim Oduya", "Lou Varga", "Max Ito", "Ned Amari", "Ola Berg"]
GUESTS = ["Ada Okafor", "Bo Lind", "Cy Tan", "Di Moss", "Ed Park", "Flo Diaz", "Gus Nair"]
SIGN_OFF = "Best wishes,\nImogen"
THANKS = "Thank you for thinking of the show."
PASS = "This one isn't the right fit for us, so I'm going to pass."
DECLINE = f"{THANKS} {PASS}"
INVITATION = "Thank you for getting in touch. I would love to record an episode on it."
NOW = datetime(2027, 1, 5, tzinfo=UTC)
LUCK = "Good luck placing it elsewhere!"
TIMES = "These times would work:\n- Tue 5 Jan, 10:00\n- Wed 6 Jan, 14:00"


def letter(message=DECLINE, name="Zoe"):
    return f"Hi {name},\n\n{message}\n\n{SIGN_OFF}"


def edits(change, count=3, message=DECLINE, verdict=Verdict.DECLINE, start=0, **same):
    """`change` gets the offered body and the guest's name."""
    made = []
    for sender, guest in list(zip(SENDERS, GUESTS, strict=True))[start : start + count]:
        offered = letter(message, sender.split()[0])
        edit = Edit(
            verdict, offered, change(offered, guest), f"{guest[:2]}@pr.example", sender, guest, "sewers", NOW
        )
        made.append(replace(edit, **same))
    return made


def adding(sentence):
    return lambda body, guest: body.replace(PASS, f"{PASS} {sentence.format(guest=guest)}")


def rewritten(history, body=None, verdict=Verdict.DECLINE, preferences="", name="Zoe Hart"):
    return learn_habits(history, verdict, preferences).rewrite(body or letter(), name)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Hi ", "Dear "),
        (SIGN_OFF, "Cheers,\nImo\nhttps://show.example"),
        (PASS, f"{PASS} {LUCK}"),
        (PASS, f"{PASS}\n\n{LUCK}"),
        (THANKS, f"Lovely to hear from you. {THANKS}"),
        (f"{THANKS} ", ""),
        (PASS, "It is a no from me, I am afraid."),
        (DECLINE, "Thanks, but no. We are full for the season."),
    ],
)
def test_an_edit_made_for_three_guests_is_made_for_the_next_and_two_are_not_enough(old, new):
    history = edits(lambda body, _: body.replace(old, new))

    assert rewritten(history) == letter().replace(old, new)
    assert rewritten(history[:2]) == letter()


def test_the_habit_is_kept_and_the_personal_note_beside_it_is_not():
    assert rewritten(edits(adding("Do tell {guest} hello. " + LUCK))) == letter(f"{DECLINE} {LUCK}")


@pytest.mark.parametrize(
    "history",
    [
        edits(adding(LUCK), recipient="same@pr.example"),
        edits(adding(LUCK), guest_name="Ada Okafor"),
        edits(adding("Regards to all at Brightside."), sender_name="Brightside PR"),
        edits(adding("We never cover crypto."), about="The future of cryptocurrency"),
        edits(adding("Ask me again on Friday.")),
        edits(adding("Do ring me on +44 7700 900123.")),
        edits(adding("Try my friend at jo@other.example instead.")),
        edits(adding("Try [other show] instead.")),
        edits(adding("Your overlap score was low.")),
        edits(lambda body, guest: body.replace(PASS, f"No room for {guest}, sadly.")),
    ],
)
def test_what_fits_only_some_pitches_is_never_learned(history):
    assert rewritten(history) == letter()


def test_private_notes_are_not_learned_even_if_the_host_quotes_them():
    note = "No founders who are raising money right now."

    assert rewritten(edits(adding(note)), preferences=f"- {note}") == letter()


@pytest.mark.parametrize(
    ("old", "new"), [(SIGN_OFF, "See you soon,\nImogen\nMy mobile: +44 7700 900123"), ("Hi ", "Great news ")]
)
def test_what_the_host_writes_to_welcome_guests_stays_out_of_declines(old, new):
    message = f"{INVITATION}\n\n{ASK_FOR_TIMES}"
    history = edits(lambda body, _: body.replace(old, new), message=message, verdict=Verdict.APPROVE)

    assert new in rewritten(history, letter(message), Verdict.APPROVE)
    assert rewritten(history) == letter()


def test_a_habit_lapses_when_the_host_keeps_taking_it_out():
    taken_out = edits(lambda body, _: body.replace(f" {LUCK}", ""), message=f"{DECLINE} {LUCK}", start=3)

    assert rewritten([*edits(adding(LUCK)), *taken_out]) == letter()


def test_a_sender_without_a_name_keeps_the_plain_greeting():
    nameless = letter().replace("Hi Zoe,", "Hello,")

    assert rewritten(edits(lambda body, _: body.replace("Hi ", "Dear ")), nameless, name="") == nameless


def test_the_reply_to_an_insufficient_pitch_keeps_its_words():
    history = edits(lambda body, _: body.replace(DECLINE, "Thanks, but it is a no from me."))

    assert rewritten(history, letter(INSUFFICIENT)) == letter(INSUFFICIENT)


@pytest.mark.parametrize("scheduling", [ASK_FOR_TIMES, TIMES, "Pick a time here: https://cal.example/imogen"])
def test_the_paragraph_with_times_is_left_alone(scheduling):
    def change(body, _):
        return body.replace(scheduling, "When suits you?").replace(
            "Thank you for getting in touch.", "Hooray!"
        )

    history = edits(change, message=f"{INVITATION}\n\n{scheduling}", verdict=Verdict.APPROVE)
    fresh = letter(f"{INVITATION}\n\n{ASK_FOR_TIMES}")

    assert rewritten(history, fresh, Verdict.APPROVE) == fresh.replace(
        "Thank you for getting in touch.", "Hooray!"
    )


def test_a_standard_text_replaces_whatever_a_model_wrote():
    own = "Thanks, but it is a no from me."
    history = [
        edits(lambda body, _, said=said: body.replace(said, own), 1, said, start=number)[0]
        for number, said in enumerate(["Not this one, sorry.", "I will pass on it.", "It is not for us."])
    ]

    assert rewritten(history) == letter(own)


@given(st.lists(st.text(max_size=80), min_size=3, max_size=3))
def test_whatever_was_typed_an_invitation_still_asks_for_times(typed):
    fresh = letter(f"{INVITATION}\n\n{ASK_FOR_TIMES}")
    text = f"{typed[0]}\n\n{typed[1]}\n\n{typed[2]}"
    history = edits(lambda *_: text, message=f"{INVITATION}\n\n{ASK_FOR_TIMES}", verdict=Verdict.APPROVE)

    assert ASK_FOR_TIMES in rewritten(history, fresh, Verdict.APPROVE).split("\n\n")


def test_only_edits_that_were_approved_and_not_undone_teach(bench):
    def greeting():
        with bench.ledger.read() as books:
            voiced = as_the_host_edits(
                books, {Verdict.DECLINE: Draft("z@a.example", "Re: x", letter())}, "Zoe"
            )
        return voiced[Verdict.DECLINE].body.partition("\n")[0]

    cases = bench.store(*(pitch(GUESTS[n], sender=f"{SENDERS[n]} <pr@a{n}.example>") for n in range(3)))
    bench.work()
    with bench.ledger.write() as books:
        for case_id in cases:
            draft = books.drafts.current(case_id)[Verdict.DECLINE]
            edited = {Verdict.DECLINE: replace(draft, body=draft.body.replace("Hi ", "Dear "))}
            verdicts.edit(
                books, bench.policy, case_id, edited, PERSON, version=books.cases.get(case_id).version
            )
    assert greeting() == "Hi Zoe,"

    for case_id in cases:
        bench.decide(case_id, "decline")
    assert greeting() == "Dear Zoe,"

    with bench.ledger.write() as books:
        verdicts.undo(books, bench.policy, cases[0], PERSON)
    assert greeting() == "Hi Zoe,"


def test_an_automatic_decline_goes_out_in_the_hosts_voice_without_the_personal_notes(new_bench):
    bench = new_bench(mode="auto", GREENROOM_DECLINE_HOLD_SECONDS=0)
    for number in range(3):
        case_id = bench.receive(pitch(GUESTS[number], sender=f"{SENDERS[number]} <pr@a{number}.example>"))
        with bench.ledger.write() as books:
            draft = books.drafts.current(case_id)[Verdict.DECLINE]
            body = draft.body.replace("this one.", f"this one. Love to {GUESTS[number]}. {LUCK}")
            edited = {Verdict.DECLINE: replace(draft, body=body.replace("Hi ", "Dear "))}
            verdicts.edit(
                books, bench.policy, case_id, edited, PERSON, version=books.cases.get(case_id).version
            )
        bench.decide(case_id, "decline")
    bench.receive(pitch("Di Moss", "bad", sender="Zoe Hart <zoe@z.example>"))

    (sent,) = bench.sent
    assert sent.get_content().startswith("Dear Zoe,")
    assert f"for suggesting Di Moss. {LUCK}" in sent.get_content() and "Love to" not in sent.get_content()


def test_an_invitation_learns_a_sentence_and_still_offers_its_own_times(new_bench):
    bench, habit = new_bench(), "We record remotely, and it is great fun."
    for number in range(4):
        case_id = bench.receive(pitch(GUESTS[number], sender=f"{SENDERS[number]} <pr@a{number}.example>"))
        with bench.ledger.write() as books:
            draft = books.drafts.current(case_id)[Verdict.APPROVE]
            if number == 3:
                break
            body = re.sub(r"\n3\. .*", "", draft.body).replace("about sewers.", f"about sewers. {habit}")
            edited = {Verdict.APPROVE: replace(draft, body=body)}
            verdicts.edit(
                books, bench.policy, case_id, edited, PERSON, version=books.cases.get(case_id).version
            )
        bench.decide(case_id, "approve")

    assert (draft.body.count(f"about sewers. {habit}\n\n"), len(draft.times)) == (1, 3)
