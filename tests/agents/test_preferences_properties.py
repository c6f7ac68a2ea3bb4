"""What holds for every preferences.md, however it is laid out and however large it is."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from greenroom_agents.preferences import read_preferences
from greenroom_agents.preferences.blocks import MAX_BLOCK_CHARS, MAX_DEPTH, MAX_LINES, MAX_MARKS
from greenroom_agents.preferences.reader import MAX_CHARS

seeded = settings(derandomize=True, max_examples=150, deadline=None)

# No English word starts like this, so a topic can never be taken for a yes or a no.
topics = st.lists(st.text("abcéßж", min_size=2, max_size=8).map("Zq{}".format), min_size=1, max_size=3).map(
    " ".join
)


@seeded
@given(
    lines=st.lists(topics, min_size=2, max_size=8, unique=True),
    heading=st.sampled_from(["# {}", "### {}", "**{}**", "{}:", "{}\n---"]),
    yes=st.sampled_from(["Topics I want", "Yes please", "More of this", "In scope"]),
    no=st.sampled_from(["Not interested", "Hard no", "Avoid", "Off limits"]),
    bullet=st.sampled_from(["- {}", "* {}", "1. {}", "• {}", "- **{}**", "- [{}](https://example.org)"]),
    newline=st.sampled_from(["\n", "\r\n", "\n\n"]),
    refusals_first=st.booleans(),
)
def test_layout_never_moves_a_topic_to_the_other_side(
    lines: list[str], heading: str, yes: str, no: str, bullet: str, newline: str, refusals_first: bool
) -> None:
    wanted, unwanted = lines[::2], lines[1::2]
    sections = [
        newline.join([heading.format(title), *map(bullet.format, items)])
        for title, items in ((yes, wanted), (no, unwanted))
    ]
    preferences = read_preferences("\n\n".join(sections[:: -1 if refusals_first else 1]))
    assert (list(preferences.wanted), list(preferences.unwanted)) == (wanted, unwanted)


PIECES = [
    *"#*-|:>`.()[]<\n\n \t",
    "**",
    "~~",
    "|-|-|\n",
    "1. ",
    "no ",
    "bees",
    "I want ",
    " unless ",
    "❌",
    "<li>",
]


@seeded
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=60).map("".join))
def test_any_text_gives_short_plain_lines_without_doubles(text: str) -> None:
    preferences = read_preferences(text)
    for lines in (preferences.wanted, preferences.unwanted):
        assert all(line.strip() and "\n" not in line and len(line) <= 400 for line in lines)
        assert len(set(lines)) == len(lines)


@pytest.mark.parametrize(
    "rest",
    [
        *(piece * 100_000 for piece in ("> ", "- ", "![", "<h1>", "<!--", "Aa ", "it, ", " ", "|a")),
        "*a " * 3000 + "b" + " a*" * 3000,
    ],
    ids=lambda rest: repr(rest[:4]),
)
def test_huge_or_deeply_nested_text_does_not_spoil_what_came_before(rest: str) -> None:
    preferences = read_preferences(f"## Topics\n- Bees\n## Avoid\n- Crypto\n\n## Notes\n\n{rest}x")
    assert (preferences.wanted, preferences.unwanted) == (("Bees",), ("Crypto",))


@pytest.mark.parametrize(
    ("within", "beyond"),
    [
        (f"<!--{'.' * (MAX_CHARS - 100)}-->\n\n- ", f"<!--{'.' * MAX_CHARS}-->\n\n- "),
        ("\n" * (MAX_LINES - 3) + "- ", "\n" * MAX_LINES + "- "),
        ("- " * MAX_DEPTH, "- " * (MAX_DEPTH + 1)),
        (
            "- " + "It is. " * (MAX_BLOCK_CHARS // 8) + "No ",
            "- " + "It is. " * (MAX_BLOCK_CHARS // 6) + "No ",
        ),
        ("<!--" + "|" * (MAX_MARKS - 1) + "-->\n\n- ", "<!--" + "|" * MAX_MARKS + "-->\n\n- "),
    ],
    ids=["file", "lines", "nesting", "paragraph", "marks"],
)
def test_reading_stops_at_the_stated_limits(within: str, beyond: str) -> None:
    assert "wasps" in repr(read_preferences(f"## Topics\n\n{within}wasps"))
    assert "wasps" not in repr(read_preferences(f"## Topics\n\n{beyond}wasps"))
