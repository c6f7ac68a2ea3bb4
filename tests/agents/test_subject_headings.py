"""Headings that hold a word of refusal and refuse nothing, and the reverse."""

import pytest

from greenroom_agents.preferences import read_preferences


def sides(heading, above="## Topics I want"):
    read = read_preferences(f"# Under the Pavement\n\n{above}\n- Bridges\n\n{heading}\n- Sewers\n")
    return "Sewers" in read.wanted, "Sewers" in read.unwanted


@pytest.mark.parametrize(
    "heading",
    [
        "## Not covered yet",
        "## Things I haven't done and want to",
        "## Never had on, but would love to",
        "## What we don't hear enough about",
        "## Can't wait to cover",
        "## Trash and recycling",
        "### Trash",
        "### Housing policy",
        "### Mountain passes and tunnels",
        "### Urban decline",
        "**Car bans**",
        "- Refuse collection:\n  - Sewers\n",
    ],
)
def test_a_wish_or_a_subject_is_no_refusal(heading):
    assert sides(heading) == (True, False)


@pytest.mark.parametrize(
    "heading",
    [
        "## Not covered",
        "## We haven't covered these and never will",
        "## Straight in the trash",
        "### Hard pass",
        "### Done to death",
        "### Automatic rejections",
        "### But not these",
    ],
)
def test_a_refusal_is_still_one(heading):
    assert sides(heading) == (False, True)


@pytest.mark.parametrize("heading", ["### Books", "### Love and dating", "### Interest rates"])
def test_a_subject_under_a_refusal_stays_refused(heading):
    assert sides(heading, "## Not interested") == (False, True)
