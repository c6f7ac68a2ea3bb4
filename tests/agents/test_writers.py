"""Who writes a pitch, and whom it offers."""

import pytest

from benchmarks.judging.judged import judge
from greenroom_agents.contracts import Extraction, Kind, PitchInput
from greenroom_agents.ports import Agents
from greenroom_agents.reading.passages import separate_pitches
from tests.agents.samples import GOOD, SHOW
from tests.support.fake_openai import FakeOpenAI


def pitch(body: str, subject: str = "") -> PitchInput:
    fields = {"sender_name": "Kim Lee", "guest_email": "kim@post.example", "sender_domain": "post.example"}
    return PitchInput(**fields, subject=subject, pitch_text=body)


def extract(agents: Agents, mail: PitchInput) -> Extraction:
    return agents.extractor.extract(mail, SHOW, lambda usage: None)


@pytest.mark.parametrize(
    ("body", "writer", "guest"),
    [
        ("I grow leeks for shows and would love to talk about it.", "guest", "Kim Lee"),
        ("I trained under Beth Chatto and would love to talk about gravel.", "guest", "Kim Lee"),
        (
            "My client Ana Ruiz grows leeks. She is free in May. Shall I send dates?",
            "representative",
            "Ana Ruiz",
        ),
        ("You should have my neighbour Ana Ruiz on. She has no idea I'm writing.", "nominator", "Ana Ruiz"),
        (
            "I read a book by Ana Ruiz and I loved it. I don't know her, but I'd ask her on.",
            "nominator",
            "Ana Ruiz",
        ),
    ],
)
def test_the_writer_is_told_from_the_guest(local: Agents, body: str, writer: str, guest: str) -> None:
    got = extract(local, pitch(body))
    assert (got.writer, got.guest_name) == (writer, guest)


def test_a_nominee_may_be_named_in_the_subject_alone(local: Agents) -> None:
    mail = pitch(
        "A stalwart of the allotment society and a tireless judge of leeks.", "Guest nomination - Ana Ruiz"
    )
    got = judge(local, mail, SHOW)
    assert (got.sorting.kind, got.extraction.guest_name) == (Kind.PITCH, "Ana Ruiz")
    assert got.extraction.writer == "nominator"


def test_a_nominator_who_leaves_the_subject_open_is_not_blamed_for_self_promotion(local: Agents) -> None:
    body = (
        "It would be great to have Ana Ruiz on the show, talking about everything from compost to her year off, "
        "or just to get to know her a bit.\n\nTo me she is one of the pioneers of no-dig gardening."
    )
    got = judge(local, pitch(body, "Guest idea: Ana Ruiz"), SHOW)
    assert not got.auto_declined
    assert "self-promotion" not in got.decision.reasoning


def test_a_mail_without_text_has_no_known_writer(local: Agents) -> None:
    assert extract(local, pitch("")).writer is None


@pytest.mark.parametrize(
    "body",
    [
        "I have three clients for you: Ana Ruiz on leeks, Ben Cole on ponds and Eva Marsh on hedges.",
        "Ana Ruiz - leeks\nBen Cole - ponds\nEva Marsh - hedges",
        "Loved your episode with Carl Denby. I can offer:\n1. Ana Ruiz, on leeks\n2. Ben Cole, on ponds\n"
        "3. Eva Marsh, on hedges\nOur chair, Alan Reeve, sends his regards.",
    ],
)
def test_each_guest_of_a_roster_is_found_and_can_be_read_alone(local: Agents, body: str) -> None:
    topics = {"Ana Ruiz": "leeks", "Ben Cole": "ponds", "Eva Marsh": "hedges"}
    got = judge(local, pitch(body), SHOW)
    assert got.sorting.kind is Kind.PITCH
    assert [got.extraction.guest_name, *got.extraction.other_guests] == list(topics)
    parts = separate_pitches(body, list(topics))
    for guest, topic in topics.items():
        alone = extract(local, pitch(parts[guest]))
        assert (alone.guest_name, alone.other_guests) == (guest, ())
        assert topic in " ".join(alone.topics_pitched)


@pytest.mark.parametrize(("answer", "writer"), [("nominator", "nominator"), ("unclear", None)])
def test_a_language_model_is_asked_who_writes(
    remote: Agents, fake: FakeOpenAI, answer: str, writer: str | None
) -> None:
    fake.answer("extractor", writer=answer)
    assert extract(remote, GOOD).writer == writer
