import pytest

from greenroom.domain.cases.conversation import is_bare_nudge, same_guest

PITCH = "Ada Okafor has run the city's sewers for twenty years. She can explain why they flood."


@pytest.mark.parametrize(
    "text",
    [
        "Hi Imogen,\n\nJust following up on my email below. Any thoughts?\n\nBest,\nPat Lee\nAcme PR",
        "Bumping this to the top of your inbox!",
        "Hey! Circling back in case this got buried. Would Ada be a good fit?",
        "I know how busy inboxes get, so I wanted to check in. Let me know if you'd like more information.",
        "Thanks for letting me know.",
        "No worries, thanks for letting me know. Have a great holiday!\n\nPat Lee\nAcme PR",
        "No worries, thank you for considering her!",
        f"Hi Imogen,\n\nFollowing up.\n\n{PITCH}\n\nBest,\nPat",
        PITCH,
    ],
)
def test_a_nudge_a_thank_you_or_a_repeat_adds_nothing(text):
    assert is_bare_nudge(text, PITCH, ["Ada Okafor", "Pat Lee"])


@pytest.mark.parametrize(
    "text",
    [
        "Tuesday works",
        "Yes please!",
        "Thanks! The second one.",
        "Thanks, that would be great.",
        "Thank you, we would love to!",
        "Thanks, I'll take the last one.",
        "Thanks. Next week is fine",
        "Just following up: she has since won the Stockholm Water Prize.",
        "Thanks, but she has to withdraw.",
        "Following up.\n\nBest,\nPat\n\nP.S. She is in town on Friday",
        "Thanks\n\nCould we do 3pm?",
        "Hi Imogen, Tuesday works, thanks",
        "Gracias, el martes.",
        "",
    ],
)
def test_anything_else_is_for_a_person_to_read(text):
    assert not is_bare_nudge(text, PITCH, ["Ada Okafor", "Pat Lee"])


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Dr. Zoë A. Okafor", "zoe okafor", True),
        ("Zoë", "Zoë Okafor", True),
        ("Zoë Okafor", "Zoë Lindgren", False),
        (None, None, False),
    ],
)
def test_a_guest_is_known_under_titles_and_spellings(one, other, same):
    assert same_guest(one, other) is same


@pytest.mark.parametrize(
    ("text", "bare"), [("Thank you!", True), ("Thanks for following up, the last one is good.", False)]
)
def test_while_an_answer_is_awaited_only_plain_thanks_are_passed_over(text, bare):
    assert is_bare_nudge(text, PITCH, answer_awaited=True) is bare
