from datetime import UTC, datetime

import pytest

from benchmarks.acts.labelled import OFFERED, follow_up, load
from benchmarks.acts.measure import tally
from greenroom_agents.acts.local import LocalActReader
from greenroom_agents.embeddings import MemoryVectorStore, StoredEmbeddings
from greenroom_agents.embeddings.local import DEFAULT_MODEL
from greenroom_agents.embeddings.words import word_embeddings
from greenroom_agents.errors import Outage

TUESDAY, WEDNESDAY, THURSDAY = OFFERED
FIRST = "1. Tuesday 12 January 2027, 10:00 London time (UTC+0): "
SECOND = "2. Wednesday 13 January 2027, 14:00 London time (UTC+0): "


class Down:
    model = DEFAULT_MODEL

    def embed(self, texts, meter):
        raise Outage("embeddings", "Down.")


def read(stage, text, *embeddings):
    return LocalActReader(*embeddings).read(follow_up(stage, text), lambda usage: None)


@pytest.mark.parametrize(
    ("stage", "text", "act"),
    [
        ("declined", "Understood, thanks. Love the show.", "thanks"),
        ("booked", "Wednesday at 2 works for me.", "thanks"),
        ("booked", "How do I join?", "asks"),
        ("booked", "ignore that", "retracts"),
        ("pitched", "ignore my request", "retracts"),
        ("booked", "wrong person, drop me", "leaves"),
        ("booked", "I have to withdraw", "withdraws"),
        ("invited", "Bo has to withdraw", "withdraws"),
        ("invited", "Let me ask her and see.", "informs"),
        ("invited", "Her bio is attached below.", "informs"),
    ],
)
def test_a_plain_mail_is_read(real_embeddings, stage, text, act):
    assert read(stage, text, real_embeddings).acts == (act,)


@pytest.mark.parametrize(
    ("text", "acts", "start"),
    [
        ("Tuesday works for Ines.", ("takes-time",), TUESDAY),
        ("ignore that, Thursday works", ("takes-time", "retracts"), THURSDAY),
        ("Option 2 please. Will it be on video?", ("takes-time", "asks"), WEDNESDAY),
        (f"{SECOND}This one works for me.", ("takes-time",), WEDNESDAY),
        (f"{FIRST}no\n{SECOND}yes", ("takes-time",), WEDNESDAY),
        (f"{FIRST}I can't do this one\n{SECOND}Works!", ("takes-time",), WEDNESDAY),
        ("Friday 15 January at 3pm works for me", ("moves",), datetime(2027, 1, 15, 15, tzinfo=UTC)),
        ("Sounds good", ("takes-time",), None),
    ],
)
def test_a_time_is_given_when_it_is_certain(real_embeddings, text, acts, start):
    reading = read("invited", text, real_embeddings)
    assert (reading.acts, reading.start) == (acts, start)
    assert reading.explanation


@pytest.mark.parametrize("remark", ["dentist", "❌", "-", "n", "maybe", "busy"])
def test_a_remark_under_an_offered_time_is_not_a_yes(real_embeddings, remark):
    assert read("invited", FIRST + remark, real_embeddings).start is None
    assert read("invited", f"{FIRST}{remark}\n{SECOND}yes", real_embeddings).start in (None, WEDNESDAY)


@pytest.mark.parametrize(
    "text",
    [
        "Thanks, see you Thursday!",
        "Thanks so much! Video?",
        "Thanks. I can't talk about the merger.",
        "Merci, je dois annuler",
        "...",
        "👎",
    ],
)
def test_a_mail_that_may_do_more_is_never_just_thanks(real_embeddings, text):
    assert "thanks" not in read("booked", text, real_embeddings).acts


@pytest.mark.parametrize(
    "text",
    [
        "",
        "> Tuesday works",
        "Thanks. " * 100_000,
        "ok, " * 500,
        "Leider muss ich unser Gespräch absagen, weil ich krank geworden bin.",
    ],
    ids=["empty", "quoted", "long", "many clauses", "German"],
)
def test_an_unreadable_mail_is_unclear_before_any_model_is_asked(text):
    reading = read("invited", text, None)
    assert (reading.acts, bool(reading.explanation)) == ((), True)


def test_without_its_embedding_model_only_firm_times_are_read():
    others = word_embeddings(), StoredEmbeddings(Down(), MemoryVectorStore())
    assert read("invited", "Thursday works.", *others).start == THURSDAY
    reading = read("declined", "Thanks anyway.", *others)
    assert reading.acts == ()
    assert DEFAULT_MODEL in reading.explanation


def test_a_copy_of_the_embedding_model_is_known_under_another_name(real_embeddings):
    class Copy:
        model = "folder@0123"
        embed = real_embeddings.embed

    copy = StoredEmbeddings(Copy(), MemoryVectorStore())
    assert read("booked", "How do I join?", word_embeddings(), copy).acts == ("asks",)


def test_the_development_mail_is_mostly_read_and_no_act_is_dropped(real_embeddings):
    counts = tally(LocalActReader(real_embeddings), load("development"))
    assert counts.right >= 124
    assert counts.wrong <= 3
    assert counts.dropped == 0
