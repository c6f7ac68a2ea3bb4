"""The usual first steps of a conversation, on a bench."""

from tests.support.mails import mail, pitch

PAT, KIM = "pat@agency.example", "kim@elsewhere.example"
ADA = "Ada Okafor <ada@home.example>"


def invite(bench, *details, **more):
    case_id = bench.receive(pitch(*details, **more))
    bench.answer(case_id, "approve")
    return bench.case(case_id).proposed_times


def say(bench, words, *sender, **more):
    bench.receive(mail(words, *sender, answers=bench.sent[-1], **more))


def book(bench, **more):
    offered = invite(bench, **more)
    say(bench, "The second one works for us.")
    bench.answer(1, "approve")
    return offered[1]


def reached(bench):
    return [envelope.rcpt_tos for envelope in bench.smtp.envelopes]


def cast_of(bench, case_id=1):
    with bench.ledger.read() as books:
        return books.people.of(books.cases.get(case_id))


def open_questions(bench, case_id=1):
    with bench.ledger.read() as books:
        return [each.kind for each in books.questions.open_on(case_id)]
