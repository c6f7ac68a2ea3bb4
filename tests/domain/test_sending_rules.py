from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from greenroom.domain.cases.approval import STANDING_POLICY, Actor, Approval, Draft, Verdict, Via
from greenroom.domain.cases.contacts import Standing
from greenroom.domain.cases.lifecycle import TRANSITIONS, State
from greenroom.domain.mode import Mode
from greenroom.domain.policy import Caps
from greenroom.domain.replies.sending import Cleared, FullCaps, SendingFacts, clear_to_send

NOW = datetime(2027, 1, 5, tzinfo=UTC)
DRAFT = Draft("a@b.example", "Re: Hello", "Yes.")
rarely = st.sampled_from([False, False, False, True])


@pytest.mark.parametrize("verdict", sorted(set(Verdict) - {Verdict.DECLINE}))
def test_the_standing_policy_can_approve_nothing_but_a_decline(verdict):
    with pytest.raises(ValueError, match="only a person"):
        Approval(verdict, STANDING_POLICY, NOW, 1, DRAFT.hash, in_shadow=False)


@given(st.sampled_from(Via), st.sampled_from(Mode), rarely, rarely, rarely, rarely, rarely, rarely)
def test_a_reply_is_cleared_exactly_when_nothing_stands_against_it(
    via, mode, in_shadow, voided, altered, paused, unread, trusted
):
    approval = Approval(
        Verdict.DECLINE, Actor("x", via), NOW, 1, DRAFT.hash, in_shadow, None, "undo" * voided or None
    )
    situation = SendingFacts(NOW, mode, paused, unread, Standing.TRUSTED if trusted else None, FullCaps())
    draft = Draft(DRAFT.recipient, DRAFT.subject, DRAFT.body + "!" * altered)
    may = mode is Mode.AUTO and not trusted if via is Via.POLICY else mode is not Mode.SHADOW

    cleared = isinstance(clear_to_send(approval, draft, situation, Caps()), Cleared)
    assert cleared == (may and not any([in_shadow, voided, altered, paused, unread]))


def test_the_hash_tells_the_fields_apart():
    assert Draft("a", "bc", "d").hash != Draft("a", "b", "cd").hash


def test_sending_is_reached_only_from_a_verdict_or_a_hold():
    assert set(TRANSITIONS) == set(State)
    assert {state for state, targets in TRANSITIONS.items() if State.SENDING in targets} == {
        State.DECIDED,
        State.HELD,
    }
