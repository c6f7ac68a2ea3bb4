import json

import pytest

from greenroom.judging.tells import find_tells
from tests.support.shared import shared_data

SHOW = {
    "show_name": "The Daily Crumb - Bread and Its Makers",
    "host_name": "Robert Baker",
    "episode_titles": ["12: Why Rye Needs Acid", "13: Salt with Zoë Marsh"],
    "episode_guests": ["Ada Quill and Bob Stone", "Claudel"],
}
NOTHING_KNOWN = {"show_name": "", "host_name": "", "episode_titles": [], "episode_guests": []}
MISTAKES = [
    ("Hi Jennifer,\nI have a guest.", "greets “Jennifer”"),
    ("She would be a great fit for the Startup Grind podcast.", "Startup Grind"),
    ("I enjoy your podcast, Money Matters, every week.", "Money Matters"),
    ("I'm a longtime listener of Tech Talk.", "Tech Talk"),
    ("I loved your recent episode with Simon Sinek.", "Simon Sinek"),
    ("Your episode “Scaling Your Mindset” moved me.", "Scaling Your Mindset"),
]


@pytest.mark.parametrize(("text", "named"), MISTAKES)
def test_a_mistake_about_the_show_is_flagged(text, named):
    [tell] = find_tells("Guest idea", text, **SHOW)

    assert named in tell


@pytest.mark.parametrize(("text", "_"), MISTAKES)
def test_nothing_is_called_wrong_when_the_truth_is_unknown(text, _):
    assert find_tells("Guest idea", text, **NOTHING_KNOWN) == ()


@pytest.mark.parametrize(
    "field",
    [
        "{{first_name}}",
        "{{ contact.firstName }}",
        "{Host Name}",
        "[PODCAST NAME]",
        "*|FNAME|*",
        "%FIRSTNAME%",
    ],
)
def test_an_unfilled_merge_field_is_flagged_once(field):
    assert find_tells(f"For {field}", f"Hi {field},", **SHOW) == (
        f"A merge field was left unfilled: {field}.",
    )


def test_a_greeting_without_its_name_is_flagged():
    assert "gap" in find_tells("", "Hi ,\nI have a guest.", **NOTHING_KNOWN)[0]


@pytest.mark.parametrize(
    "text",
    [
        *(
            "Hi Bob,",
            "Hi Rob!",
            "Dear Mr Baker,",
            "Hello Team,",
            "Hi Daily Crumb,",
            "Dear Podcast Host,",
            "Hi,",
        ),
        "Hi Sam,\nWould Robert like to meet her?",
        "She has appeared on the Startup Grind podcast.",
        "For your show, Jane Doe would be ideal.",
        "If it suits your show, I'd love to talk. For your podcast I'd suggest Ada.",
        "A great fit for the Crumb podcast.",
        "I loved your episode with Dr. Ada Quil, and your chat with Zoe Marsh.",
        "Your interview with Claudel Pierre stayed with me.",
        'Your episode "Rye needs acid" was great.',
        "[PITCH] She wrote `{{ user }}` templates, grew 40%-50% and has a [podcast](https://x.example) [sic].",
    ],
)
def test_an_honest_pitch_raises_no_alarm(text):
    assert find_tells("Guest idea", text, **SHOW) == ()


def test_of_the_good_pitches_in_the_sample_inbox_only_the_unfilled_template_is_flagged():
    folder = shared_data("inboxes/software")
    guests = json.loads((folder / "recent_guests.json").read_text("utf-8"))
    rows = map(json.loads, (folder / "inbox.jsonl").read_text("utf-8").splitlines())
    known = {
        "show_name": "",
        "host_name": "Nadia",
        "episode_titles": [guest["summary"] for guest in guests],
        "episode_guests": [guest["name"] for guest in guests],
    }

    tells = [find_tells(row["subject"], row["body"], **known) for row in rows if row["decision"] == "book"]

    assert list(filter(None, tells)) == [("A merge field was left unfilled: {ShowName}, {FirstName}.",)]
