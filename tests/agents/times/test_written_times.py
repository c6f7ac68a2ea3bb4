"""A time that is written in any of the usual ways is read as that time, or not at all."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from hypothesis import given
from hypothesis import strategies as st

from greenroom.domain.times.hours import Hours
from greenroom.domain.times.windows import DAY_NAMES, parse_windows
from tests.agents.times.answer_sets import read

QUARTER = timedelta(minutes=15)
ZONES = {"ET": "America/New_York", "Berlin time": "Europe/Berlin", "Sydney time": "Australia/Sydney"}


def on_24_hours(hour, minute):
    return f"{hour:02}:{minute:02}"


def on_12_hours(hour, minute):
    return f"{(hour - 1) % 12 + 1}{f':{minute:02}' if minute else ''}{'pm' if 12 <= hour < 24 else 'am'}"


clocks = st.sampled_from([on_24_hours, on_12_hours])
quarters = st.lists(st.integers(0, 96), min_size=2, max_size=2, unique=True).map(sorted)


@given(
    st.lists(st.tuples(st.integers(0, 6), quarters), min_size=1, max_size=5),
    clocks,
    st.sampled_from(["-", " – ", " to "]),
    st.sampled_from(["; ", "\n", ", "]),
    st.sampled_from([2, 3, 9]),
)
def test_windows_cover_exactly_the_hours_that_were_written(spans, clock, until, separator, letters):
    def spell(quarter):
        return clock(*divmod(quarter * 15, 60))

    text = separator.join(f"{DAY_NAMES[day][:letters]} {spell(a)}{until}{spell(b)}" for day, (a, b) in spans)

    covered = [
        (each.weekday, quarter)
        for each in parse_windows(text)
        for quarter in range(each.opens // QUARTER, each.closes // QUARTER)
    ]

    assert covered == sorted({(day, quarter) for day, span in spans for quarter in range(*span)})


@given(
    st.lists(st.sampled_from([*"0129-:;, ", "mon", "sat", "pm", "am", "noon", "to", "24", "٣"])).map("".join)
)
def test_any_jumble_is_sound_windows_or_a_refusal_with_an_example(text):
    try:
        windows = parse_windows(text)
    except ValueError as refusal:
        assert " like " in str(refusal)
    else:
        assert all(timedelta() <= each.opens < each.closes <= timedelta(hours=24) for each in windows)


@given(
    st.integers(3, 150),
    st.integers(24, 88),
    st.sampled_from(list(ZONES)),
    st.sampled_from(
        ["{0:%A} {0.day} {0:%B}", "{0:%B} {0.day}", "{0:%Y-%m-%d}", "{0:%a}, {0:%b} {0.day}, 2027"]
    ),
    clocks,
    st.sampled_from(["How about {}?", "Hi Sam,\n\nCould we do {}?\n\nBest,\nAda", "{} works for me."]),
)
def test_a_guests_time_in_their_own_zone_is_read_as_that_moment(days, quarter, zone, day, clock, letter):
    meant = datetime(2027, 1, 7, tzinfo=ZoneInfo(ZONES[zone])) + timedelta(days=days) + quarter * QUARTER

    answer = read(letter.format(f"{day.format(meant)} at {clock(meant.hour, meant.minute)} {zone}"))

    assert answer.start == meant


@given(
    st.sampled_from(["Europe/London", "Asia/Kolkata", "Australia/Lord_Howe"]).map(ZoneInfo),
    st.sampled_from([datetime(2027, month, day, tzinfo=UTC) for month, day in [(3, 27), (4, 2), (10, 30)]]),
    st.integers(0, 96),
    st.integers(18, 23),
    st.integers(4, 11),
    st.integers(0, 160),
)
def test_a_hold_lasts_exactly_its_waking_time(zone, day, start_quarter, quiet_from, quiet_until, length):
    hours, start = Hours(zone, time(quiet_from), time(quiet_until)), day + start_quarter * QUARTER

    end = hours.after_waking(start, (length * QUARTER).total_seconds())

    assert (
        sum(not hours.is_quiet(start + step * QUARTER) for step in range((end - start) // QUARTER)) == length
    )
