from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from hypothesis import given
from hypothesis import strategies as st

from greenroom.domain.times.hours import Hours

LONDON = ZoneInfo("Europe/London")
zones = st.sampled_from(["Europe/London", "Asia/Kolkata", "Australia/Lord_Howe", "America/Santiago"]).map(
    ZoneInfo
)


def test_a_hold_skips_the_night_even_when_the_clocks_change():
    evening = datetime(2027, 3, 27, 20, tzinfo=LONDON)

    assert Hours(LONDON).after_waking(evening, 4 * 3600) == datetime(2027, 3, 28, 11, tzinfo=LONDON)


def test_no_hold_means_at_once_even_at_night():
    night = datetime(2027, 1, 5, 3, tzinfo=UTC)

    assert Hours().after_waking(night, 0) == night


@given(zones, st.integers(0, 23), st.integers(0, 23), st.integers(0, 365 * 24), st.integers(0, 20))
def test_a_hold_is_never_shorter_than_asked(zone, quiet_from, quiet_until, start_hour, hours):
    start = datetime(2027, 1, 1, tzinfo=UTC) + timedelta(hours=start_hour)

    end = Hours(zone, time(quiet_from), time(quiet_until)).after_waking(start, hours * 3600)
    assert end - start >= timedelta(hours=hours)
