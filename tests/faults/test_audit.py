"""The audit finds each kind of violation, when one is planted in the evidence of a clean run."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from greenroom.domain.cases.approval import Draft
from tests.faults.audit import CHECKS, audit
from tests.faults.evidence import Case, Event, Inside, Mail, ModelCall, Outside, Post, Refund, Reply
from tests.faults.host import Tap
from tests.faults.script import Fate

NOON = datetime(2027, 1, 5, 12, tzinfo=UTC)
GUEST, MEMBER, POOR, IGNORED = range(4)


def clean_run():
    """A booking, a refund, an automatic decline and a card that waits."""
    outside, inside = Outside(), Inside()
    outside.fates = {GUEST: Fate.BOOK, MEMBER: Fate.REFUND, POOR: Fate.POOR, IGNORED: Fate.IGNORE}
    for writer, state in enumerate(["booked", "refunded", "declined", "awaiting-review"]):
        outside.written[f"in{writer}"] = writer
        outside.posts.append(Post(f"ts{writer}", writer + 1, is_open=writer == IGNORED))
        inside.mails.append((f"in{writer}", "opening"))
        inside.cases.append(Case(writer + 1, writer, state))
        inside.posts.add(f"ts{writer}")
    for writer, effect in {GUEST: "books noon and ", MEMBER: "refunds $60 of ch_1 and ", POOR: None}.items():
        to = f"writer{writer}@home.example"
        draft = Draft(to, "Re: Hello", "Yes.")
        sent = Mail(f"out{writer}", writer, (to,), f"in{writer}", draft.subject, draft.body, 20, not effect)
        outside.mails.append(replace(sent, invites_to=("uid", NOON) if writer == GUEST else None))
        inside.replies[sent.message_id] = Reply("sent", draft, draft.hash, by_policy=not effect)
        if effect:
            yes, no = (f"sends this to {to}\nSubject: Re: Hello\n\n{word}" for word in ("Yes.", "No."))
            outside.taps.append(Tap(writer, "approve", f"A card\n✅ {effect}{yes}\n❌ {no}\nCase", 10))
    outside.events, outside.events_put = (
        [Event("uid", GUEST, NOON, False)],
        [Event("uid", GUEST, NOON, False)],
    )
    inside.slots["uid"] = NOON
    outside.refunds = [Refund(MEMBER, "ch_1", "re_1", 15)]
    outside.refunds_asked = [Refund(MEMBER, "ch_1", "key", 15), Refund(MEMBER, "ch_1", "key", 16)]
    outside.model_calls = [ModelCall("in0", ("sort",), 1), ModelCall("in0", ("sort",), 2)]
    inside.results = [("in0", "sort", 3)]
    outside.embedded, inside.vectors = [("text", 1)], {"text": 2}
    return outside, inside


def change(values, key, **changes):
    values[key] = replace(values[key], **changes)


def repeat(values, **changes):
    values.append(replace(values[0], **changes))


LATER = NOON + timedelta(days=1)
PLANTED = {
    "mail lost or stranded": {
        "in3 is stored 0 times": lambda _, inside: inside.mails.pop(),
        "in3 is stored 2 times": lambda _, inside: inside.mails.append(inside.mails[-1]),
        "was never read": lambda _, inside: inside.mails.append(("answer", "unread")),
        "ended as no case": lambda _, inside: inside.cases.pop(),
        "ended as decided": lambda _, inside: change(inside.cases, GUEST, state="decided"),
        "ended as quarantined": lambda _, inside: change(inside.cases, POOR, state="quarantined"),
        "waits without a card": lambda outside, _: outside.posts.pop(),
        "its card still asks": lambda outside, _: change(outside.posts, GUEST, is_open=True),
    },
    "recorded but not done": {
        "recorded as sent, and never arrived": lambda outside, _: outside.mails.pop(),
        "declined without a mail": lambda outside, _: outside.mails.pop(),
        "was to be refunded": lambda outside, _: outside.refunds.clear(),
        "booked without an event": lambda outside, _: outside.events.clear(),
        "hold is not in the calendar": lambda _, inside: inside.slots.update(hold=LATER),
    },
    "second mail": {
        "out0 arrived 2 times": lambda outside, _: repeat(outside.mails),
        "in0 was answered 2 times": lambda outside, _: repeat(outside.mails, message_id="another"),
    },
    "second card or post": {
        "case 1 has 2 cards": lambda outside, _: repeat(outside.posts, token="late"),
        "is there 2 times": lambda outside, _: repeat(outside.posts, case_id=None),
        "post late is unknown": lambda outside, _: outside.posts.append(Post("late")),
    },
    "second event": {
        "was given 2 recordings": lambda outside, _: repeat(outside.events_put, uid="another", start=LATER),
        "has 2 events": lambda outside, _: repeat(outside.events, uid="another", writer=POOR),
        "hold is unknown": lambda outside, _: outside.events.append(Event("hold", GUEST, LATER, True)),
    },
    "second refund": {
        "was refunded 2 times": lambda outside, _: repeat(outside.refunds),
        "under 2 keys": lambda outside, _: repeat(outside.refunds_asked, key="another"),
    },
    "done without approval": {
        "is not in the outbox": lambda _, inside: inside.replies.pop("out0"),
        "out0 matches no standing": lambda _, inside: change(inside.replies, "out0", approved_hash=None),
        "out1 matches no standing": lambda outside, _: change(outside.mails, MEMBER, body="Yes!"),
        "out2 matches no standing": lambda outside, _: change(
            outside.mails, POOR, recipients=("x@y.example",)
        ),
        "out2 is not one that auto mode": lambda outside, _: outside.fates.update({POOR: Fate.IGNORE}),
        "out0 is not one that auto mode": lambda _, inside: change(inside.replies, "out0", by_policy=True),
        "never chose the text of out0": lambda outside, _: change(outside.taps, GUEST, verdict="decline"),
        "never chose the text of out1": lambda outside, _: change(outside.taps, MEMBER, at=30),
        "never chose to refund": lambda outside, _: change(outside.taps, MEMBER, verdict="decline"),
        "uid was written without": lambda outside, _: change(outside.events_put, 0, start=LATER),
        "hold was written without": lambda outside, _: outside.events_put.append(
            Event("hold", POOR, LATER, True)
        ),
    },
    "stored result computed again": {
        "is stored 2 times": lambda _, inside: inside.results.append(("in0", "sort", 4)),
        "was asked for sort of in0 after": lambda outside, _: repeat(outside.model_calls, at=4),
        "was embedded after": lambda outside, _: outside.embedded.append(("text", 3)),
    },
}


def test_a_clean_run_passes_though_a_lost_answer_was_asked_for_again():
    assert audit(*clean_run()) == {name: [] for name in CHECKS}


@pytest.mark.parametrize(("check", "words"), [(name, words) for name in CHECKS for words in PLANTED[name]])
def test_a_planted_violation_is_found(check, words):
    outside, inside = clean_run()
    PLANTED[check][words](outside, inside)

    assert any(words in found for found in audit(outside, inside)[check])


@pytest.mark.parametrize(("lost", "violations"), [(("a", "in0"), 0), (("b", "in0"), 1), (("a", "in1"), 1)])
def test_a_late_question_is_excused_only_by_that_process_losing_that_mail(lost, violations):
    outside, inside = clean_run()
    repeat(outside.model_calls, at=4, process="a")
    inside.taken_from.add(lost)

    assert len(audit(outside, inside)["stored result computed again"]) == violations
