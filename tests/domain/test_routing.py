import pytest
from hypothesis import given
from hypothesis import strategies as st

from greenroom.domain.doubts import Doubt
from greenroom.domain.policy import Thresholds
from greenroom.domain.routing import DESKS, Advice, Facts, Route, advise, route_pitch
from greenroom_agents.contracts import Kind, Recommendation
from tests.support.judges import decision, scores

unit = st.floats(0, 1)
recommendations = st.sampled_from(Recommendation)
thresholds = st.builds(Thresholds, unit, unit, unit, unit)


def route(said, scored=None, *, insufficient=False, doubts=(), draw=None, limits=None):
    limits = limits or Thresholds()
    advice = advise(said, scored or scores(), limits)
    return route_pitch(Facts(advice=advice, insufficient=insufficient, doubts=doubts, draw=draw), limits)


@given(
    st.builds(
        Facts,
        advice=st.builds(
            Advice, recommendation=recommendations, confidence=st.floats(), overruled_by=st.none() | st.text()
        ),
        doubts=st.lists(st.sampled_from(Doubt)).map(tuple),
        draw=st.none() | st.floats(),
    ),
    thresholds,
)
def test_the_router_is_total_and_always_names_a_rule(facts, limits):
    routing = route_pitch(facts, limits)

    assert routing.route in (Route.REVIEW, Route.AUTO_DECLINE)
    assert routing.rules


@given(
    recommendations, unit, unit, unit, st.booleans(), st.lists(st.sampled_from(Doubt), max_size=1), thresholds
)
def test_only_an_undoubted_decline_by_the_synthesizer_itself_skips_the_person(
    said, confidence, overlap, redundancy, insufficient, doubts, limits
):
    routing = route(
        decision(said, confidence),
        scores(overlap, redundancy),
        insufficient=insufficient,
        doubts=doubts,
        limits=limits,
    )
    sure = insufficient or confidence >= limits.decline_confidence

    assert (routing.route is Route.AUTO_DECLINE) == (said is Recommendation.DECLINE and sure and not doubts)


@given(recommendations, unit, unit, unit)
def test_a_score_can_force_a_decline_but_never_raise_confidence(said, confidence, overlap, redundancy):
    advice = advise(decision(said, confidence), scores(overlap, redundancy), Thresholds())

    assert advice.confidence <= confidence
    assert advice.recommendation is (Recommendation.DECLINE if overlap < 0.3 or redundancy > 0.7 else said)


@pytest.mark.parametrize(
    ("routing", "first_rule"),
    [
        (route(decision("book", 1)), "not-a-decline"),
        (route(decision("book", 1), scores(overlap=0.1)), "judges-disagree"),
        (route(decision("decline", 1), doubts=[Doubt.DEGRADED, Doubt.OLD]), "doubtful-judgement"),
        (route(decision("decline", 1), doubts=[Doubt.OLD], draw=0), "doubtful-answer"),
        (route(decision("decline", 1), insufficient=True, draw=0.09), "spot-check"),
        (route(decision("decline", 0.1), insufficient=True, draw=0.1), "insufficient"),
        (route(decision("decline", 0.85)), "confident-decline"),
        (route(decision("decline", 0.849)), "unsure"),
    ],
)
def test_the_first_matching_rule_wins(routing, first_rule):
    assert routing.rules[0] == first_rule


def test_every_other_kind_has_a_desk_and_every_doubt_a_meaning():
    assert set(DESKS) == set(Kind) - {Kind.PITCH}
    assert all(doubt.meaning for doubt in Doubt)
