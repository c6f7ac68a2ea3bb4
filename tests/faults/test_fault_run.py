"""A short fault run. `python -m benchmarks.faults` is the long one."""

from contextlib import nullcontext
from dataclasses import replace

import pytest

from tests.faults.audit import CHECKS, audit
from tests.faults.storm import Plan, fault_run
from tests.support.postgres import postgres_server

SHORT = Plan(mails=24, kills=4, freezes=1, restarts=1, fault_factor=3)


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_kills_a_freeze_and_failing_services_lose_nothing_and_repeat_nothing(tmp_path, database):
    # A server of its own, since it is crashed.
    with postgres_server() if database == "postgresql" else nullcontext() as postgres:
        report = fault_run(SHORT, tmp_path, postgres)
    outside, inside = report.outside, report.inside

    assert (report.violations, report.errors) == ({name: [] for name in CHECKS}, [])
    assert (len(outside.written), report.kills.total()) == (SHORT.mails, SHORT.kills)
    assert report.faults.total() and outside.refunds and outside.events_put

    # The audit can read this evidence: with all of it repeated later and no taps, each check objects.
    for seen in (outside.mails, outside.refunds, outside.model_calls):
        seen += [replace(each, at=each.at + 3600) for each in seen]
    outside.posts *= 2
    outside.events += [replace(each, uid="another") for each in outside.events_put]
    outside.taps.clear()
    inside.mails.pop()
    inside.slots["unwritten"] = None
    assert all(audit(outside, inside).values())
