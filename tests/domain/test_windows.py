from datetime import timedelta

import pytest

from greenroom.domain.times.windows import Window, parse_windows


def hours(days, opens, closes):
    return [Window(day, timedelta(hours=opens), timedelta(hours=closes)) for day in days]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("mon-fri 10:00-16:00; sat 9-12", hours(range(5), 10, 16) + hours([5], 9, 12)),
        ("Monday to Friday, 9am – 5:30 p.m.", hours(range(5), 9, 17.5)),
        ("weekdays 9-5", hours(range(5), 9, 17)),
        ("10-16", hours(range(5), 10, 16)),
        ("Tues & Thurs 2-5pm", hours([1, 3], 14, 17)),
        ("tue 2-5", hours([1], 14, 17)),
        ("tue 02:00-05:00", hours([1], 2, 5)),
        ("tue 11-1pm", hours([1], 11, 13)),
        ("Mondays and Wednesdays from 10 until noon", hours([0, 2], 10, 12)),
        ("mon 9-12, 14-17, wed: 0930-1100", hours([0], 9, 12) + hours([0], 14, 17) + hours([2], 9.5, 11)),
        ("mon 9-12, 2-5", hours([0], 9, 12) + hours([0], 14, 17)),
        ("sat-mon 18.30-midnight", hours([0, 5, 6], 18.5, 24)),
        ("10am-4pm on weekends", hours([5, 6], 10, 16)),
        ("every day 0-24", hours(range(7), 0, 24)),
        ("su 9-12\nsun 11-14;", hours([6], 9, 14)),
    ],
)
def test_windows_are_read_as_people_write_them(text, expected):
    assert parse_windows(text) == tuple(sorted(expected))


@pytest.mark.parametrize(
    "text",
    [
        "",
        "mon",
        "mon 10",
        "funday 9-12",
        "t 9-12",
        "s 9-12",
        "mon 9-25",
        "mon 9:75-11",
        "fri 22:00-02:00",
        "mon 9-12 tue",
    ],
)
def test_a_mistake_is_refused_with_an_example(text):
    with pytest.raises(ValueError, match=r"like \w+"):
        parse_windows(text)
