from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from greenroom_agents.times.zones import find_zone
from tests.agents.times.answer_sets import OFFERED, SETTINGS, THURSDAY, TUESDAY, WEDNESDAY, grade, read


@pytest.mark.parametrize("name", ["development", "second", "third", "fourth", "fifth"])
def test_no_labelled_answer_is_read_wrongly_and_most_are_read_rightly(name):
    grades = grade(name)
    total = sum(map(len, grades.values()))
    print(f"{name}: {len(grades['right'])} of {total} right, {len(grades['wrong'])} wrong")
    assert grades["wrong"] == []
    assert len(grades["right"]) >= 0.85 * total > 34, grades["missed"]


def test_a_plain_yes_takes_the_only_offer():
    assert read("That works, thanks!", offered=(THURSDAY,)).start == THURSDAY


def test_a_weekday_that_is_offered_twice_needs_its_date():
    offered = (TUESDAY, TUESDAY.replace(day=19))
    assert read("Tuesday works.", offered=offered).intent == "unclear"
    assert read("Tuesday the 19th works.", offered=offered).start == offered[1]


def test_a_weekday_that_means_one_offer_here_and_another_there_is_unclear():
    assert read("Thursday works.", guest_zone="Australia/Sydney").intent == "unclear"


def test_an_offer_that_has_passed_is_not_accepted():
    late = datetime(2027, 1, 12, 18, tzinfo=UTC)
    assert read("The first one.", written_at=late).intent == "unclear"
    assert read("Any of those works.", written_at=late).start == WEDNESDAY


def test_a_proposal_follows_the_clock_change_in_its_own_zone():
    assert read("How about March 16 at 10am ET?").start == datetime(2027, 3, 16, 14, tzinfo=UTC)
    assert read("How about March 14 at 2:30am ET?").intent == "unclear"


@pytest.mark.parametrize("text", ["The 3th works.", "The 3th slot works.", "The 3rd one works."])
def test_a_place_in_our_list_is_read_even_when_misspelt(text):
    assert read(text).start == THURSDAY


def test_a_long_run_of_joining_words_is_read_to_the_end():
    assert read("Tuesday " + "in the " * 300 + "x 3pm").intent == "unclear"


WORDS = (
    "3th|the 1nd slot|"
    "Thursday|the 2nd|the 99th|option 9|option3|no.2|#|0|31/31|2027-13-45|Feb 30|at 25|13pm|noon|3pm|1-2pm|UTC+99|ET|"
    "my time|same time|next|tomorrow|works|not|how about|move|to|but|or|if|thanks for|anything but|§|(|,|.|\n|>|٣|é"
)


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(WORDS.split("|")), max_size=10).map(" ".join), st.sampled_from(list(SETTINGS))
)
def test_any_jumble_gets_an_answer_that_keeps_the_contract(text, setting):
    answer = read(text, **SETTINGS[setting])
    assert (answer.start is not None) == (answer.intent in ("accepts", "proposes"))
    assert answer.intent != "accepts" or answer.start in OFFERED


@pytest.mark.parametrize(
    ("text", "zone"),
    [
        ("I'm in Denver.", "America/Denver"),
        ("I’m based in São Paulo, so mornings are best", "America/Sao_Paulo"),
        ("Would 3 p.m. PT do?", "America/Los_Angeles"),
        ("We're on Eastern time.", "America/New_York"),
        ("My time zone is CET", "Europe/Berlin"),
        ("I live in India, but 10am London time is fine.", "Asia/Kolkata"),
        ("I'm in Denver next week.", None),
        ("I'm in Portland.", None),
        ("I'm in Paris, Texas.", None),
        ("I'm in central London.", None),
        ("I spoke in Berlin about the Pacific.", None),
        ("3pm IST", None),
        ("9am ET / 6am PT", None),
        ("Yes.\n> 1. Tuesday 12 January 2027, 10:00 London time (UTC+0)", None),
    ],
)
def test_a_zone_is_found_only_where_the_text_is_plain(text, zone):
    assert find_zone(text) == zone
