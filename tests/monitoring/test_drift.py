"""The pure parts: drift, periods and cells."""

import csv
import io
import random
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from greenroom.base.cells import as_text
from greenroom.digest.counting import rounds
from greenroom.domain.records.figures import CaseEvent, RoutingRecord
from greenroom.domain.routing import Route
from greenroom.domain.times.periods import Week, latest_due
from greenroom.monitoring.drift import WELL, DeclineCount, confidence_drift, decline_drift
from greenroom.monitoring.settings import MonitoringSettings
from greenroom.wiring.settings import check_setting

POLICY = MonitoringSettings()
NOON = datetime(2027, 1, 4, 12, tzinfo=UTC)
NEW_YORK = ZoneInfo("America/New_York")


def days(*tallies):
    """Each day is (declined, pitches)."""
    return [
        RoutingRecord(
            0, NOON + timedelta(days=day), Route.AUTO_DECLINE if n < declined else Route.REVIEW, 0.9
        )
        for day, (declined, pitches) in enumerate(tallies)
        for n in range(pitches)
    ]


def is_raised(finding):
    return bool(finding and finding.problem)


@pytest.mark.parametrize(
    ("tallies", "baseline", "raised"),
    [
        ([(8, 10)] * 3, None, True),
        ([(7, 10)] * 3, None, False),
        ([(10, 10), (6, 10), (10, 10)], None, False),
        ([(30, 30)] * 2, None, False),
        ([(8, 10), (0, 1), (0, 0), (8, 10), (8, 10)], None, True),
        ([(4, 4)] * 7, None, False),
        ([(6, 6)] * 3, None, False),
        ([(17, 20)] * 3, DeclineCount(85, 100), False),
        ([(20, 20)] * 3, DeclineCount(85, 100), True),
        ([(12, 20)] * 3, DeclineCount(20, 100), True),
        ([(6, 8)] * 3, DeclineCount(15, 30), False),
    ],
    ids=[
        "over the default",
        "at the default",
        "one ordinary day",
        "two days",
        "across a weekend",
        "few a day",
        "few in all",
        "a picky show as usual",
        "a picky show declining all",
        "a generous show under the default",
        "within chance of a thin baseline",
    ],
)
def test_auto_declines_alarm_only_when_high_for_days_and_beyond_doubt(tallies, baseline, raised):
    assert is_raised(decline_drift(days(*tallies), UTC, baseline, POLICY)) is raised


def test_a_baseline_that_the_host_set_replaces_the_measured_one():
    policy = MonitoringSettings(alert_decline_baseline=0.9)
    assert decline_drift(days(*[(18, 20)] * 3), UTC, DeclineCount(20, 100), policy) == WELL


def test_a_spot_check_counts_as_the_decline_that_it_would_have_been():
    assert DeclineCount.of([RoutingRecord(1, NOON, Route.REVIEW, 0.9, spot_checked=True)]) == DeclineCount(
        1, 1
    )


def test_chance_alone_rarely_raises_the_decline_alarm():
    chance = random.Random(7)

    def tally(pitches, share):
        return sum(chance.random() < share for _ in range(pitches)), pitches

    alarms = 0
    for _ in range(2000):
        share, daily = chance.uniform(0.3, 0.9), chance.randint(7, 30)
        recent = days(*(tally(daily, share) for _ in range(3)))
        alarms += is_raised(decline_drift(recent, UTC, DeclineCount(*tally(5 * daily, share)), POLICY))
    assert alarms <= 10


@pytest.mark.parametrize(
    ("now", "pitches", "outcome"),
    [(0.64, 20, "raise"), (0.65, 20, "keep"), (0.75, 20, "clear"), (0.1, 19, "keep")],
)
def test_confidence_alarms_at_a_fifth_down_and_clears_well_short_of_it(now, pitches, outcome):
    week, before = ([RoutingRecord(0, NOON, Route.REVIEW, value)] * pitches for value in (now, 0.8))
    finding = confidence_drift(week, before, POLICY)
    assert outcome == ("keep" if finding is None else "raise" if finding.problem else "clear")


def test_a_case_that_comes_back_is_timed_from_the_mail_that_brought_it_back():
    story = [
        ("received", None),
        ("routed", "held"),
        ("sent", "declined"),
        ("reconsidered", "awaiting-review"),
        ("sent", "invited"),
        ("new-mail", "awaiting-review"),
        ("new-mail", "awaiting-review"),
        ("sent", "a-state-of-a-later-release"),
    ]
    changes = [CaseEvent(1, NOON + timedelta(hours=hour), *each) for hour, each in enumerate(story)]
    assert [(each.came_at.hour, each.settled_at.hour) for each in rounds(changes)] == [(12, 14), (17, 19)]


@pytest.mark.parametrize(
    ("day", "clock"), [(date(2027, 3, 14), time(2, 30)), (date(2027, 11, 7), time(1, 30))]
)
def test_a_time_that_the_clocks_skip_or_repeat_falls_due_once(day, clock):
    start = datetime.combine(day, time(), UTC)
    dues = [latest_due(start + timedelta(minutes=10 * step), clock, NEW_YORK, 6) for step in range(144)]
    assert (dues == sorted(dues), set(dues)) == (True, {day - timedelta(days=7), day})


def test_the_week_in_which_summer_time_starts_is_an_hour_short():
    start, end = Week(date(2027, 3, 14), NEW_YORK).span
    assert end - start == timedelta(hours=167)


@given(st.text("=+-@;,\"' \t\r\n\u200b＝a1", max_size=12))
def test_no_cell_starts_a_formula_whichever_separator_the_spreadsheet_expects(text):
    line = io.StringIO()
    csv.writer(line).writerow(["1", as_text(text)])
    by_comma = next(csv.reader([line.getvalue()]))
    for cell in [*by_comma, *line.getvalue().split(";")]:
        assert not cell.lstrip('" \t').startswith(tuple("=+-@＝"))


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("GREENROOM_DIGEST_DAY", "Fri", "0"),
        ("GREENROOM_DIGEST_DAY", "off", "someday"),
        ("GREENROOM_CHECK_TIME", "off", "3am"),
        ("GREENROOM_ALERT_DECLINE_LIMIT", "0.8", "80"),
        ("GREENROOM_HEARTBEAT_URL", "https://monitor.example/a", "monitor.example/a"),
    ],
)
def test_a_setting_that_could_be_misread_is_refused(name, good, bad):
    assert check_setting(name, good) is None
    assert check_setting(name, bad)
