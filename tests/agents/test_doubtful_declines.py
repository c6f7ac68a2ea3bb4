"""Neither brevity nor a file that may have been misread gets a pitch declined unseen."""

import pytest

from benchmarks.judging.judged import judge
from greenroom_agents.preferences import read_preferences
from tests.agents.samples import CRYPTO, PREFERENCES, SHOW, mail, unmetered

WANTED = PREFERENCES.partition("## Not interested")[0]


def show_with(preferences):
    return SHOW.model_copy(update={"preferences": preferences})


@pytest.mark.parametrize(
    ("subject", "body"),
    [
        ("Guest pitch", "Hi Wren,\n\nI would love to be a guest on your show about compost.\n\nThanks,\nZoe"),
        ("Guest pitch: allotments", "I would love to be a guest on allotments"),
        ("Guest", "I'd love to be a guest, on tomatoes."),
        ("Pruning", "Could I come on the podcast?"),
        ("Guest pitch", "Hi Wren,\nI'd love to be a guest. Aphids, mostly.\nZoe"),
    ],
)
def test_a_brief_pitch_on_a_wanted_subject_has_a_topic_and_reaches_a_person(local, subject, body):
    got = judge(local, mail(body, subject, "Zoe Miller"), SHOW)

    assert (got.extraction.insufficient_pitch, got.auto_declined) == (False, False)
    assert got.scores.topic_overlap_score > 0.3


def test_a_wanted_word_that_a_language_model_overlooks_is_still_a_topic(remote, fake):
    fake.answer("extractor", guest_name=None, topics_pitched=[])

    extraction = remote.extractor.extract(mail("I would love to be a guest on compost"), SHOW, unmetered)

    assert (extraction.topics_pitched, extraction.insufficient_pitch) == (("compost",), False)


@pytest.mark.parametrize("heading", ["Kein Interesse", "Niet", "Ce que je ne veux pas", "Temas a evitar"])
def test_a_refusal_in_another_language_is_no_wish(heading):
    preferences = read_preferences(f"## Themen\n- Machine Learning\n\n## {heading}\n- Crypto\n")

    assert (preferences.wanted, preferences.unwanted) == (("Machine Learning",), ("Crypto",))


@pytest.mark.parametrize(
    "rest",
    [
        "## The compost heap\n- Artificial lawns\n",
        "## Was ich nicht verpassen will\n- Crypto and investment schemes\n",
        "## Not interested\n- Paving\n\n## Format\n- Bitcoin, crypto tokens, investing\n",
        "## Not interested\n- Crypto\n- Slugs and snails\n- Laying hedges\n- Dahlias\n- Garden ponds\n",
    ],
    ids=["an unknown heading", "a foreign heading", "a line set aside", "refusals that are episodes"],
)
def test_nothing_is_declined_unseen_for_its_subject_while_the_file_may_be_misread(local, rest):
    assert judge(local, CRYPTO, show_with(WANTED)).auto_declined
    assert not judge(local, CRYPTO, show_with(WANTED + rest)).auto_declined


@pytest.mark.parametrize(
    "prose",
    [
        "Plot Lines is about growing vegetables. I love both my children.",
        "Plot Lines concerns growing vegetables. It doesn't have to be leeks. I like to learn.",
    ],
)
def test_a_stray_wish_in_loose_prose_does_not_hide_what_the_show_is_about(prose):
    preferences = read_preferences(f"{prose}\n\nKindly no crypto.")

    assert "growing vegetables" in preferences.wanted[0]
    assert preferences.unwanted == ("crypto",)


@pytest.mark.parametrize("heading", ["Wanted", "Not wanted"])
@pytest.mark.parametrize("aside", ["", "I love both my children.", "Kindly no crypto."])
def test_a_list_added_below_loose_prose_keeps_what_the_prose_asked_for(aside, heading):
    prose = f"Plot Lines is about growing vegetables. {aside}\n"

    after = read_preferences(f"{prose}\n## {heading}\n\n- Beekeeping\n")

    assert set(read_preferences(prose).wanted) <= set(after.wanted)
    assert "Beekeeping" in (after.wanted if heading == "Wanted" else after.unwanted)
