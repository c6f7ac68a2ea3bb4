"""The promises, each checked by what the outside saw against the ledger. A check yields its violations."""

from collections import Counter, defaultdict
from dataclasses import replace

from tests.faults.script import Fate

_ENDS = {
    # The host takes over if the calendar was down when the invitation was written, so that it named no times.
    Fate.BOOK: ("booked", "taken-over"),
    Fate.DECLINE: ("declined",),
    Fate.POOR: ("declined",),
    # A refund that was set aside half-way is found made on the retry, and the host says so.
    Fate.REFUND: ("refunded", "declined"),
    Fate.REFUSE_REFUND: ("declined",),
    Fate.IGNORE: ("awaiting-review",),
    Fate.IGNORE_REFUND: ("awaiting-review",),
}
_SIGNS = {"approve": "✅", "decline": "❌"}


def lost_mail(outside, inside):
    stored = Counter(message_id for message_id, _ in inside.mails)
    yield from (f"{each} is stored {stored[each]} times" for each in outside.written if stored[each] != 1)
    yield from (f"{each} was never read" for each, role in inside.mails if role == "unread")
    states = defaultdict(list)
    for case in inside.cases:
        states[case.writer].append(case.state)
    for writer, fate in outside.fates.items():
        if len(states[writer]) != 1 or states[writer][0] not in _ENDS[fate]:
            yield f"writer {writer} ({fate}) ended as {', '.join(states[writer]) or 'no case'}"
    on_show = {post.case_id for post in outside.posts if post.is_open}
    for case in inside.cases:
        if case.state == "awaiting-review" and case.id not in on_show:
            yield f"case {case.id} waits without a card"
        if case.state in ("booked", "taken-over", "declined", "refunded") and case.id in on_show:
            yield f"case {case.id} is {case.state}, but its card still asks"


def lost_effects(outside, inside):
    """What the ledger calls done must have happened."""
    arrived = {mail.message_id for mail in outside.mails}
    for message_id, reply in inside.replies.items():
        if reply.status == "sent" and message_id not in arrived:
            yield f"{message_id} is recorded as sent, and never arrived"
    answered = {mail.writer for mail in outside.mails}
    refunded = {refund.writer for refund in outside.refunds}
    booked = {event.writer for event in outside.events if not event.is_hold}
    for case in inside.cases:
        if case.state in ("declined", "booked", "refunded") and case.writer not in answered:
            yield f"case {case.id} is {case.state} without a mail"
        if outside.fates.get(case.writer) is Fate.REFUND and case.writer not in refunded:
            yield f"case {case.id} was to be refunded, and was not"
        if case.state == "booked" and case.writer not in booked:
            yield f"case {case.id} is booked without an event"
    in_calendar = {(event.uid, event.start) for event in outside.events}
    yield from (f"{uid} is not in the calendar" for uid, _ in inside.slots.items() - in_calendar)


def second_mails(outside, _inside):
    yield from _repeats((mail.message_id for mail in outside.mails), "{} arrived {} times")
    yield from _repeats((mail.answers for mail in outside.mails), "{} was answered {} times")


def second_cards(outside, inside):
    yield from _repeats((post.case_id for post in outside.posts if post.case_id), "case {} has {} cards")
    yield from _repeats((post.token for post in outside.posts), "post {} is there {} times")
    yield from (
        f"post {post.token} is unknown to the ledger"
        for post in outside.posts
        if post.token not in inside.posts
    )


def second_events(outside, inside):
    ever = {
        (event.writer, event.uid) for event in [*outside.events_put, *outside.events] if not event.is_hold
    }
    yield from _repeats((writer for writer, _ in ever), "writer {} was given {} recordings")
    yield from _repeats((event.start for event in outside.events), "{} has {} events")
    for event in outside.events:
        if inside.slots.get(event.uid) != event.start:
            yield f"{event.uid} is unknown to the ledger"


def second_refunds(outside, _inside):
    yield from _repeats((each.charge for each in outside.refunds), "{} was refunded {} times")
    # Stripe refuses to refund a charge twice in full, so that must not be what saved us.
    keys = {(each.charge, each.key) for each in outside.refunds_asked}
    yield from _repeats((charge for charge, _ in keys), "a refund of {} was asked for under {} keys")


def unapproved(outside, inside):
    for mail in outside.mails:
        reply = inside.replies.get(mail.message_id)
        if reply is None:
            yield f"{mail.message_id} is not in the outbox"
            continue
        as_sent = replace(reply.draft, recipient=mail.recipients[0], subject=mail.subject, body=mail.body)
        if as_sent.hash != reply.approved_hash or as_sent.recipients != mail.recipients:
            yield f"{mail.message_id} matches no standing approval"
        if mail.automatic or reply.by_policy:
            if not (mail.automatic and reply.by_policy and outside.fates[mail.writer] is Fate.POOR):
                yield f"{mail.message_id} is not one that auto mode may send"
        elif not _was_tapped(
            outside, mail, f"to {mail.recipients[0]}\nSubject: {mail.subject}\n\n{mail.body}\n"
        ):
            yield f"the host never chose the text of {mail.message_id}"
    for refund in outside.refunds_asked:
        if not _was_tapped(outside, refund, f" of {refund.charge} "):
            yield f"the host never chose to refund {refund.charge}"
    invited_to = {mail.invites_to for mail in outside.mails}
    approved = {tap.writer for tap in outside.taps if tap.verdict == "approve"}
    for event in outside.events_put:
        if event.writer not in approved or not (event.is_hold or (event.uid, event.start) in invited_to):
            yield f"{event.uid} was written without an approved mail"


def computed_again(outside, inside):
    yield from _repeats((f"{step} of {mail}" for mail, step, _ in inside.results), "{} is stored {} times")
    for call in asked_after_storing(outside, inside):
        # A worker that has lost its lease finds out only when it comes to store. Such calls are counted apart.
        if (call.process, call.mail) not in inside.taken_from:
            yield f"the model was asked for {call.steps[0]} of {call.mail} after it was stored"
    for text, at in outside.embedded:
        if at > inside.vectors.get(text, at):
            yield f"text {text[:12]} was embedded after it was stored"


def asked_after_storing(outside, inside):
    stored_at = {(mail, step): at for mail, step, at in inside.results}
    return [
        call
        for call in outside.model_calls
        if any(call.at > stored_at.get((call.mail, step), call.at) for step in call.steps)
    ]


CHECKS = {
    "mail lost or stranded": lost_mail,
    "recorded but not done": lost_effects,
    "second mail": second_mails,
    "second card or post": second_cards,
    "second event": second_events,
    "second refund": second_refunds,
    "done without approval": unapproved,
    "stored result computed again": computed_again,
}


def audit(outside, inside):
    return {name: list(check(outside, inside)) for name, check in CHECKS.items()}


def _repeats(values, sentence):
    return (sentence.format(value, count) for value, count in Counter(values).items() if count > 1)


def _was_tapped(outside, deed, words):
    """Whether, before the deed, the host chose an answer under which the card showed these words."""
    return any(
        tap.writer == deed.writer and tap.at < deed.at and words in _under(tap.shown, _SIGNS[tap.verdict])
        for tap in outside.taps
        if tap.verdict in _SIGNS
    )


def _under(shown, sign):
    text = shown.partition(f"\n{sign} ")[2]
    for other in _SIGNS.values():
        text = text.partition(f"\n{other} ")[0]
    return text + "\n"
