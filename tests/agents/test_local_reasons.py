"""The local back end says only what is true of a pitch, and honours the host's exceptions."""

import datetime as dt

import pytest

from benchmarks.judging.judged import judge
from greenroom_agents.contracts import RecentGuest, Show
from greenroom_agents.ports import Agents
from tests.agents.samples import CRYPTO, GOOD, PREFERENCES, REPEAT, SHOW, TODAY, mail


def show_with(rule: str = "", *, days_ago: int = 90, summary: str = "") -> Show:
    visit = RecentGuest(name="Ada Okafor", date=TODAY - dt.timedelta(days=days_ago), summary=summary)
    preferences = f"{PREFERENCES}\n## Rules\n{rule}"
    return SHOW.model_copy(update={"preferences": preferences, "guests": (visit, *SHOW.guests)})


@pytest.mark.parametrize(
    ("rule", "days_ago", "advice"),
    [
        ("Returning guests are welcome.", 90, "book"),
        ("No repeat guests within a year.", 400, "book"),
        ("No repeat guests within a year.", 300, "decline"),
        ("", 400, "decline"),
    ],
)
def test_a_past_guest_is_a_repeat_only_while_the_host_says_so(
    local: Agents, rule: str, days_ago: int, advice: str
) -> None:
    got = judge(local, GOOD, show_with(rule, days_ago=days_ago))
    assert (got.recommendation, got.auto_declined) == (advice, advice == "decline")


def test_a_guest_who_was_asked_back_is_not_declined_unseen(local: Agents) -> None:
    reminder = GOOD.pitch_text.replace("I have grown", "You asked me to come back with results. I have grown")
    assert not judge(local, GOOD.model_copy(update={"pitch_text": reminder}), show_with()).auto_declined
    assert not judge(local, GOOD, show_with(summary="She will return with the results.")).auto_declined


def test_an_exception_to_a_refusal_reaches_a_person_and_the_rest_of_it_does_not(local: Agents) -> None:
    softened = PREFERENCES.replace(
        "investment schemes", "investment schemes, unless it is about pension fraud"
    )
    show = SHOW.model_copy(update={"preferences": softened})
    body = "I'd love to come on your show. I can explain how fraudsters steal pensions with fake investments."
    assert judge(local, mail(body), SHOW).auto_declined
    got = judge(local, mail(body), show)
    assert not got.auto_declined
    assert "exception" in got.decision.main_reason
    assert judge(local, CRYPTO, show).auto_declined


@pytest.mark.parametrize("body", ["I have a client", "We have a great guest for you. Interested?"])
def test_a_mail_without_a_subject_overlaps_with_nothing(local: Agents, body: str) -> None:
    scores = judge(local, mail(body, "Guest"), SHOW).scores
    assert (scores.topic_overlap_score, scores.redundancy_score, scores.matched_preferences) == (0, 0, ())


@pytest.mark.parametrize(
    "label", ["What would you talk about?: ", "What would we discuss? ", "Proposed topic:\n", "Topic: "]
)
def test_a_form_gives_its_topic_and_its_guest(local: Agents, label: str) -> None:
    form = f"Name: Ada Okafor\nEmail: ada@example.org\n{label}Pruning old apple trees\nAvailability: any"
    got = judge(local, mail(form, "New submission", "Plot Lines website"), SHOW)
    assert (got.extraction.guest_name, got.recommendation) == ("Ada Okafor", "book")
    assert "Pruning old apple trees" in got.extraction.topics_pitched


def test_a_refused_subject_is_named_to_the_host_and_never_to_the_sender(local: Agents) -> None:
    decision = judge(local, CRYPTO, SHOW).decision
    assert "Crypto" in decision.main_reason
    assert "Crypto" not in decision.decline


@pytest.mark.parametrize(("redundancy", "wording"), [(0.6, "may overlap with"), (0.95, "is close to")])
def test_a_repeat_is_claimed_only_as_firmly_as_it_is_known(
    local: Agents, redundancy: float, wording: str
) -> None:
    got = judge(local, REPEAT, SHOW)
    scores = got.scores.model_copy(update={"redundancy_score": redundancy})
    decision = local.synthesizer.decide(REPEAT, got.extraction, scores, SHOW, lambda usage: None)
    assert wording in decision.main_reason
    assert ("recent episode" in decision.decline) is (redundancy > 0.9)


def test_praise_from_a_publicist_is_not_called_self_promotion(local: Agents) -> None:
    body = (
        "May I suggest a guest? Ada Okafor is a truly inspiring gardener with incredible energy and passion."
    )
    assert "little" in judge(local, mail(body, sender="Sam Reed"), SHOW).decision.main_reason
