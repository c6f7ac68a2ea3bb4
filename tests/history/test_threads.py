"""Which past mails are one thread, and who answered it."""

import itertools
import random
from dataclasses import replace
from datetime import timedelta

from greenroom.domain.records.past_mail import Finding, Mark, PastMail
from greenroom.history.answers import Silence, exchange
from greenroom.history.threads import into_threads
from greenroom_agents.contracts import Kind
from tests.history.past import SPRING
from tests.support.mails import HOST

OWN, PAT, PRODUCER = frozenset([HOST]), "pat@agency.example", "lou@show.example"
_ids = itertools.count(1)


def came(day, subject="Guest idea", sender=PAT, to=(HOST,), answers=None, guest=None, **more):
    number = next(_ids)
    fields = {"link": f"id{number}", "refers_to": (*answers.refers_to, answers.link) if answers else ()}
    fields |= {"kind": Kind.PITCH, "is_sure": True, "guest_name": guest} if guest else {}
    return PastMail(
        number, SPRING + timedelta(days=day), sender, sender, "Pat Lee", to, subject, **fields | more
    )


def sent(day, subject="Re: Guest idea", to=(PAT,), **more):
    return came(day, subject, HOST, to, **more)


def grouped(*mails):
    return [thread.mails for thread in into_threads(mails, OWN)]


def finding_of(first, *others):
    threads = into_threads([first, *others], OWN)
    assert not any(each.sender == HOST for each in exchange(threads[0], OWN))
    return Silence(threads, OWN).finding(threads[0])


def test_headers_join_a_thread_in_any_order_whatever_its_subjects_and_clocks_say():
    pitch = came(5, guest="Ada Okafor")
    reply = sent(4, "Recording", answers=pitch)
    thanks = came(7, "Tuesday", answers=reply)
    for order in itertools.permutations([pitch, reply, thanks]):
        assert grouped(*order) == [[pitch, reply, thanks]]


def test_mails_that_answer_the_same_missing_mail_are_one_thread():
    lost = came(0)
    one, other = sent(1, "Yes", answers=lost), came(2, "Also", answers=lost)
    assert grouped(one, other) == [[one, other]]


def test_without_headers_a_reply_is_found_by_subject_and_correspondent():
    pats, kims = came(0), came(1, sender="kim@other.example")
    reply = sent(2, "RE: guest idea")
    assert grouped(pats, kims, reply) == [[pats, reply], [kims]]


def test_the_same_name_and_guest_from_another_address_is_another_thread():
    first, second = came(0, guest="Ada Okafor"), came(1, sender="pat@other.example", guest="Ada Okafor")
    assert grouped(first, second) == [[first], [second]]


def test_nudges_join_their_pitch_by_subject_by_guest_or_by_saying_nothing_else():
    mails = [
        came(0, guest="Ada Okafor"),
        came(5),
        came(7, guest="Pat Lee"),
        came(10, "Another thought", guest="Dr. Ada Okafor"),
        came(15, "Hello again", mark=Mark.NUDGE),
    ]
    assert grouped(*mails) == [mails]


def test_each_client_of_an_agency_is_a_thread_though_the_subject_is_the_same():
    ada, ben = came(0, guest="Ada Okafor"), came(1, guest="Ben Marsh")
    yes = sent(2, answers=ada)
    cleo = came(9, "Re: Guest idea", answers=yes, guest="Cleo Tan")
    no = sent(10, answers=cleo)
    assert grouped(ada, ben, yes, cleo, no) == [[ada, yes], [ben], [cleo, no]]


def test_a_reused_message_id_ties_a_reply_only_to_whom_it_went():
    pats, kims = came(0, link="same"), came(1, sender="kim@other.example", link="same")
    reply = sent(2, answers=pats)
    assert grouped(pats, kims, reply) == [[pats, reply], [kims]]


def test_references_in_any_tangle_put_every_mail_in_exactly_one_thread():
    chance = random.Random(16)
    for _ in range(200):
        mails = [
            replace(
                chance.choice([came, sent])(chance.randrange(5)),
                link=chance.choice("abcd"),
                refers_to=tuple(chance.sample("abcde", chance.randrange(3))),
            )
            for _ in range(7)
        ]
        assert sorted(each.id for thread in grouped(*mails) for each in thread) == [each.id for each in mails]


def test_talking_it_over_with_a_colleague_is_no_answer():
    pitch = came(0, guest="Ada Okafor")
    forward = sent(1, "Fwd: Guest idea", (PRODUCER,), answers=pitch)
    opinion = came(2, sender=PRODUCER, answers=forward)
    assert finding_of(pitch, forward, opinion, sent(30, to=(PRODUCER,), answers=opinion)) is Finding.SILENCE


def test_an_answer_to_the_guest_whom_the_agent_copied_counts():
    pitch = came(0, to=(HOST, "ada@okafor.example"))
    reply = sent(1, to=("ada@okafor.example",), answers=pitch)
    assert exchange(into_threads([pitch, reply], OWN)[0], OWN) == [reply]


def test_silence_is_evidence_only_if_there_was_time_to_answer_and_no_sign_of_an_answer():
    pitch, later = came(0, guest="Ada Okafor"), sent(20, "Dinner", ("sam@friends.example",))
    assert finding_of(pitch, later) is Finding.SILENCE
    assert finding_of(pitch, replace(later, at=SPRING + timedelta(days=13))) is Finding.TOO_RECENT
    assert finding_of(pitch, came(20, "Other", "kim@other.example")) is Finding.NO_SENT_MAIL
    for sign in (
        came(1, sender=PRODUCER, to=(PAT,), answers=pitch),
        sent(1, "Recording next week?"),
        sent(1, answers=pitch, mark=Mark.BY_GREENROOM),
    ):
        assert finding_of(pitch, sign, later) is Finding.ANSWERED_ELSEWHERE
    assert finding_of(replace(pitch, mark=Mark.ANSWERED), later) is Finding.ANSWERED_ELSEWHERE
