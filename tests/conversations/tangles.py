"""Random conversations, with a host who approves whatever is on the card.

It keeps its own account of who wrote what and whom the host accepted, and never reads that from Greenroom.
"""

import random
from collections import defaultdict
from contextlib import suppress
from email.utils import parseaddr

from greenroom.actions import people
from greenroom.actions.context import Context
from greenroom.base.errors import UserError
from greenroom.upkeep.erasure.forgetting import erase, find_traces
from tests.support.bench import PERSON
from tests.support.mails import HOST, calendar_reply, mail

LINK = "https://studio.example/room-7"
AGENT = "Pat Lee <pat@agency.example>"
CLIENTS = {"Ada Okafor": "ada.okafor@home.example", "Bo Lindgren": "bo.lindgren@home.example"}
NAMESAKE = "Ada Okafor <ada@buses.example>"
CUSTOMER = "Jo Adler <jo@home.example>"
BYSTANDERS = ("Kim Park <kim@elsewhere.example>", "Ada Okafor <ada@impostor.example>", "hi@othershow.example")
# The words, and what a card may come to do because of them.
SAYINGS = (
    ("The second one works for {}.", "booked"),
    ("{} will take the first option. Is it filmed?", "booked"),
    ("Could {} do Wednesday 27 January at 3pm instead?", "booked"),
    ("Sorry, {} has to withdraw.", "cancelled"),
    ("How does {} join the recording?", "asks"),
    ("My colleague Kim in copy is taking over for {} from here.", "asks"),
    ("Sorry, please ignore my last mail about {}.", None),
    ("Wrong person, please drop me from this thread.", None),
    ("Thanks so much!", None),
)


def address(mailbox):
    return parseaddr(mailbox)[1]


class Tangle:
    def __init__(self, bench, stripe, seed):
        self.bench, self.stripe, self.random = bench, stripe, random.Random(seed)
        self.story, self.threads = [], []
        self.accepted, self.said = defaultdict(set), []
        self.charge = stripe.add_charge(stripe.add_customer(address(CUSTOMER)), 1500, at=bench.clock())
        stripe.add_charge(stripe.add_customer(address(BYSTANDERS[0])), 12000, at=bench.clock())

    def play(self, moves):
        self._pitch()
        self._decide()
        weighted = {self._write: 10, self._decide: 8, self._pitch: 1, self._accept: 1, self._rsvp: 1}
        weighted |= {self._namesake: 1, self._refund: 1, self._forget: 1}
        for move in self.random.choices(list(weighted), list(weighted.values()), k=moves):
            move()
            self._check()

    def _pitch(self):
        for name, own in self.random.sample(list(CLIENTS.items()), 2):
            copied = self.random.sample([*BYSTANDERS[::2], f"{name} <{own}>"], 2)
            self._receive(mail(f"Guest: {name}\nA good pitch.", AGENT, f"Idea: {name}", Cc=", ".join(copied)))

    def _namesake(self):
        self._receive(mail("Guest: Ada Okafor\nA good pitch about buses.", NAMESAKE, "Night buses"))

    def _refund(self):
        self._receive(mail("kind: refund", CUSTOMER, "Refund", Cc=BYSTANDERS[0]))

    def _write(self):
        pick = self.random.choice
        guest, (words, leads_to) = pick(list(CLIENTS)), pick(SAYINGS)
        sender = pick([AGENT, AGENT, AGENT, *BYSTANDERS])
        text, answered = (
            words.format(guest.split()[0]),
            pick([*self.threads, *self.bench.sent, *self.bench.sent]),
        )
        way = pick(["reply", "reply", "lost headers", "forward", "borrowed Reply-To"])
        headers = {"Cc": BYSTANDERS[0]} if "Kim" in text and sender == AGENT else {}
        if way == "lost headers":
            message = mail(text, sender, f"Re: {answered['Subject'].removeprefix('Re: ')}", **headers)
        elif way == "forward" and sender != AGENT:
            quoted = (
                f"---------- Forwarded message ---------\nFrom: {AGENT}\nSubject: Hi\nTo: {HOST}\n\n{text}"
            )
            message = mail(quoted, sender, "Fwd: Hi", References=answered["Message-ID"])
        else:
            borrowed = AGENT if way == "borrowed Reply-To" and sender != AGENT else None
            message = mail(text, sender, answers=answered, Reply_To=borrowed, **headers)
        self.said.append((address(sender), guest, leads_to))
        self._receive(message, matters=leads_to)

    def _rsvp(self):
        if invitations := [each for each in self.bench.sent if LINK in each.get_body().get_content()]:
            answer, invitation = self.random.choice(["ACCEPTED", "DECLINED"]), self.random.choice(invitations)
            self._receive(calendar_reply(invitation, address(AGENT), answer))

    def _decide(self):
        self.story.append("the host answers every card")
        for case in self._cases("awaiting-review"):
            for verdict in ("approve", "approve", "discard"):
                with suppress(UserError):
                    if self.bench.decide(case.id, verdict).approval_id:
                        break
        self.bench.wait(minutes=2)

    def _accept(self):
        for case in self._cases("awaiting-review"):
            with suppress(UserError):
                now = people.accept(Context(self.bench.parts, PERSON), case.id, None).correspondent
                self.accepted[case.id].add(now)
                self.story.append(f"the host accepts {now} on case {case.id}")
        self.bench.work()

    def _forget(self):
        who, before = address(self.random.choice([*BYSTANDERS, NAMESAKE])), self._cases()
        self.story.append(f"forget {who}")
        traces = find_traces(
            self.bench.ledger, self.bench.policy, who, with_mentions=self.random.random() < 0.5
        )
        erase(self.bench.ledger, self.bench.policy, traces, PERSON)
        self.bench.work()
        for old in before:
            if old.sender != who and who not in self.accepted[old.id]:
                new = self.bench.case(old.id)
                kept = (new.state != "erased", new.guest_name, new.booking.booked)
                assert kept == (True, old.guest_name, old.booking.booked), self._telling(old)

    def _receive(self, message, matters=None):
        text = message.get_body().get_content().strip()
        self.story.append(
            f"{message['From']}, Reply-To {message['Reply-To']}, {message['Subject']!r}: {text!r}"
        )
        self.threads.append(message)
        self.bench.receive(message)
        with self.bench.ledger.read() as books:
            holding = [
                (case, stored)
                for case in self._cases()
                for stored in books.mails.of_case(case.id)
                if stored.mail and stored.mail.message_id == message["Message-ID"]
            ]
        assert holding and all(stored.role != "unread" for _, stored in holding), self._telling()
        if matters:
            assert any(case.state == "awaiting-review" for case, _ in holding), self._telling()

    def _check(self):
        assert [each["charge"] for each in self.stripe.refunds] in ([], [self.charge]), self._telling()
        on_the_wire = {
            each["Message-ID"]: to.rcpt_tos
            for each, to in zip(self.bench.sent, self.bench.smtp.envelopes, strict=True)
        }
        with self.bench.ledger.read() as books:
            for case in self._cases():
                assert case.state == "awaiting-review" or not books.questions.open_on(case.id), self._telling(
                    case
                )
                self._check_case(case, books.outbox.of_case(case.id), on_the_wire)

    def _check_case(self, case, replies, on_the_wire):
        own = {CLIENTS.get(case.guest_name)} if case.sender == address(AGENT) else set()
        with_a_say = {case.sender, *own, *self.accepted[case.id]}
        for reply in replies:
            assert set(on_the_wire.get(reply.message_id, ())) <= with_a_say, self._telling(case)
            terms = reply.terms
            if reply.sent_at and terms and (terms.books or terms.cancels):
                outcome = "booked" if terms.books else "cancelled"
                # Somebody whom the host accepted may have meant any guest, and so may a guest of their own case.
                is_called_for = any(
                    leads_to == outcome
                    and writer in with_a_say
                    and (guest == case.guest_name or writer != address(AGENT))
                    for writer, guest, leads_to in self.said
                )
                assert is_called_for, self._telling(case)

    def _cases(self, *states):
        with self.bench.ledger.read() as books:
            return [books.cases.get(each.id) for each in books.cases.summaries(states)]

    def _telling(self, case=None):
        about = [f"case {case.id}: {case.guest_name}, {case.sender}, {case.state}"] if case else []
        return "\n".join([*self.story, *about])
