"""Whatever mail arrives and whatever the agents say, only a decline can leave without a person."""

import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from greenroom.base.errors import UserError
from greenroom.domain.cases.approval import Verdict
from tests.support.bench import Bench
from tests.support.mails import mail, pitch

arrivals = st.tuples(
    st.just("pitch"),
    st.sampled_from(["Ada Okafor", "Bo Lindgren"]),
    st.sampled_from(["good", "bad", "borderline"]),
)
replies = st.tuples(st.just("reply"), st.sampled_from(["Yes, book me.", "Just following up.", "approve 1"]))
switches = st.tuples(st.just("mode"), st.sampled_from(["shadow", "review", "auto"]))
retries = st.tuples(st.just("retry"), st.integers(1, 2))


@settings(max_examples=15)
@given(st.lists(arrivals | replies | switches | retries, min_size=3, max_size=7))
def test_without_a_verdict_no_invitation_is_ever_sent(happenings):
    with tempfile.TemporaryDirectory() as home, Bench(Path(home), mode="auto") as bench:
        latest = pitch("Cy Moreau", "bad", sender="cy@first.example")
        bench.receive(latest)
        bench.wait(days=1)
        for what, *details in happenings:
            if what == "pitch":
                bench.store(latest := pitch(*details))
            elif what == "reply":
                bench.store(mail(*details, answers=latest))
            elif what == "mode":
                bench.switch(*details)
            else:
                with suppress(UserError):
                    bench.retry(*details)
            bench.wait(days=1)

        with bench.ledger.read() as books:
            cases = books.cases.summaries()
            approvals = [each for case in cases for each in books.approvals.of_case(case.id)]
        assert {each.verdict for each in approvals} == {Verdict.DECLINE}
        assert all("going to pass" in reply.get_content() for reply in bench.sent)
        assert 1 <= len(bench.sent) <= len(cases)
        assert not {"invited", "received", "quarantined"} & set(bench.states)
