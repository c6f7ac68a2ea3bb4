"""Which words of an agency's mail are about which of its clients."""

import time

import pytest

from greenroom_agents.reading.passages import Passages, passages_about, separate_pitches

ADA, BO = "Ada Okafor", "Bo Lindqvist"


@pytest.mark.parametrize(
    ("text", "ada", "bo"),
    [
        ("Ada can do Tuesday, but Bo has to withdraw", "Ada can do Tuesday", "Bo has to withdraw"),
        ("Tuesday works for Ada and Wednesday for Bo", "Tuesday works for Ada", "Wednesday for Bo"),
        ("Ada: option 1\nBo: option 2", "Ada: option 1", "Bo: option 2"),
        ("Tuesday at 10 for Ada, Wednesday at 2 for Bo", "Tuesday at 10 for Ada", "Wednesday at 2 for Bo"),
        ("Tuesday works for Ada and Bo can do Friday", "Tuesday works for Ada", "Bo can do Friday"),
        ("For Ada, Tuesday, and for Bo, Friday.", "For Ada, Tuesday", "for Bo, Friday."),
        ("Ada can do 2 but not 3, Bo is out", "Ada can do 2 but not 3", "Bo is out"),
        ("ada tuesday bo friday", "ada tuesday", "bo friday"),
        ("dr. okafor is out. bo's fine with 2", "dr. okafor is out.", "bo's fine with 2"),
        (
            "Dr Okafor is in.\nShe likes 2.\n\nLindqvist is out.",
            "Dr Okafor is in.\nShe likes 2.",
            "Lindqvist is out.",
        ),
        ("Ada\nTuesday\n\nBo\nFriday at 2", "Ada\nTuesday", "Bo\nFriday at 2"),
        ("Ada\nTuesday\n\nBo\nFriday", "Ada\nTuesday", "Bo\nFriday"),
        ("Ada is in.\n\nBest,\nSam\n\nPS Bo is out.", "Ada is in.", "PS Bo is out."),
    ],
)
def test_each_guest_gets_their_own_words_as_written(text: str, ada: str, bo: str) -> None:
    assert passages_about(text, [ADA, BO]).about == {ADA: ada, BO: bo}


@pytest.mark.parametrize(
    "text", ["Ada and Bo both have to withdraw.", "Tuesday works for Ada and Dr Lindqvist."]
)
def test_names_joined_in_one_phrase_share_their_sentence(text: str) -> None:
    assert passages_about(text, [ADA, BO]).about == {ADA: text, BO: text}


def test_the_greeting_and_the_signature_name_nobody() -> None:
    text = "Hi Ada,\n\nThanks for these. Bo takes option 2.\n\nBest,\nAda"
    assert passages_about(text, [ADA, BO]) == Passages("Thanks for these.", {BO: "Bo takes option 2."})


def test_accents_may_be_left_out() -> None:
    assert list(passages_about("Jose can do Friday", ["José Núñez", BO]).about) == ["José Núñez"]


@pytest.mark.parametrize(
    "text", ["Ada Lovelace can do Friday", "Ask John Okafor.", "Write to ada@agency.example", "Bo is out."]
)
def test_a_name_that_may_be_somebody_elses_names_nobody(text: str) -> None:
    assert passages_about(text, [ADA, BO], ["Bo Carter"]) == Passages(text, {})


def test_a_shared_first_name_needs_its_surname() -> None:
    guests = [ADA, "Ada Winslow"]
    assert passages_about("Ada is out.", guests).about == {}
    assert list(passages_about("Ada Winslow is out.", guests).about) == ["Ada Winslow"]


def test_a_guest_who_is_only_the_object_of_a_clause_is_given_no_words() -> None:
    assert list(passages_about("Ada will take Bo's slot.", [ADA, BO]).about) == [ADA]


WORDS = ["Will Hart", "May Chen", "Mark Diaz", "Grant Osei", "April Roy"]


@pytest.mark.parametrize(
    "text",
    [
        "Will Tuesday work?",
        "will tuesday work? we may be free in may",
        "Something in May, or April 3.",
        "Mark it down. The grant is late.",
        "May I ask for 4 May?",
        "April or May would suit.",
        "tuesday will have to do",
    ],
)
def test_an_ordinary_word_is_not_a_name(text: str) -> None:
    assert passages_about(text, WORDS).about == {}


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Will can do Tuesday, and May has to withdraw.", WORDS[:2]),
        ("will can do tuesday. mark: friday", [WORDS[0], WORDS[2]]),
        ("Tuesday for Grant, Friday for April.", WORDS[3:]),
        ("Will and May are out.", WORDS[:2]),
    ],
)
def test_such_a_word_is_a_name_where_it_acts_like_one(text: str, named: list[str]) -> None:
    assert list(passages_about(text, WORDS).about) == named


@pytest.mark.parametrize(
    "piece", ["Ada and Bo, ", "Ada is in but Bo ", " ", "\n", "a", "Thanks\n", "Ada. ", ", "]
)
def test_long_input_is_read_quickly(piece: str) -> None:
    text = "Hi " + piece * (100_000 // len(piece)) + "x"
    started = time.process_time()
    passages_about(text, [ADA, BO])
    separate_pitches(text, [ADA, BO])
    assert time.process_time() - started < 5


@pytest.mark.parametrize(
    "layout",
    [
        "Hi Dana,\n\nTwo ideas.\n\n{0}\n\n{1}\n\nLet me know which suits.\n\nBest,\nSam",
        "Two ideas:\n{0}\n{1}\nBoth are free in June.",
        "Hi Dana, I look after Ada Okafor and Bo Lindqvist. {0} {1} Shall I check diaries?",
    ],
)
def test_a_roster_is_parted_without_its_opening_and_closing(layout: str) -> None:
    parts = {ADA: "Ada Okafor breeds bees. She can talk about swarms.", BO: "Bo Lindqvist restores clocks."}
    found = separate_pitches(layout.format(*parts.values()), [BO, ADA])
    assert list(found.items()) == list(parts.items())


@pytest.mark.parametrize(
    "text",
    [
        "Ada Okafor and Bo Lindqvist wrote a book on bees.",
        "Ada Okafor breeds bees. Bo Lindqvist sells the honey. They would come on together.",
        "Meet our co-founders. Ada Okafor breeds bees. Bo Lindqvist sells the honey.",
        "Ada Okafor breeds bees.",
        "Singer Ada Okafor and drummer Bo Lindqvist have a new record.",
    ],
)
def test_guests_offered_for_one_episode_are_not_parted(text: str) -> None:
    assert separate_pitches(text, [ADA, BO]) == {}
