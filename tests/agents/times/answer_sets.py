"""Labelled answers to one offer, a line each: `LABELS [SETTING] | text`, with \\n for a line break.

Any of the labels is right: an option's number, a proposed time in UTC, `other`, `withdraws` or `unclear`.
"""

from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path

from greenroom_agents.times import Question, TimeAnswer
from greenroom_agents.times.local import read_time

TUESDAY = datetime(2027, 1, 12, 10, tzinfo=UTC)
WEDNESDAY = datetime(2027, 1, 13, 14, tzinfo=UTC)
THURSDAY = datetime(2027, 1, 14, 11, 30, tzinfo=UTC)
OFFERED = (TUESDAY, WEDNESDAY, THURSDAY)
SETTINGS = {
    "": {},
    "denver": {"guest_zone": "America/Denver"},
    "berlin": {"guest_zone": "Europe/Berlin"},
    "sydney": {"guest_zone": "Australia/Sydney"},
    "booked": {"booked": WEDNESDAY, "offered": ()},
}


def question(text: str, **changes) -> Question:
    written_at = datetime(2027, 1, 7, 15, tzinfo=UTC)
    usual = {"offered": OFFERED, "host_zone": "Europe/London", "guest_zone": None, "written_at": written_at}
    return Question(text=text, **usual | changes)


def read(text: str, **changes) -> TimeAnswer:
    return read_time(question(text, **changes))


def label(answer: TimeAnswer) -> str:
    if answer.intent == "accepts":
        return str(OFFERED.index(answer.start) + 1)
    if answer.intent == "proposes":
        return f"{answer.start:%m-%dT%H:%M}"
    return answer.intent.removesuffix("-times")


def grade(name: str) -> dict[str, list[str]]:
    """The lines that are read `right`, are `missed` (unclear, though a person could tell) or are `wrong`."""
    grades = defaultdict(list)
    for line in Path(__file__).with_name(f"answers_{name}.txt").read_text().splitlines():
        if line.startswith("#"):
            continue
        head, text = line.split(" | ", 1)
        labels, _, setting = head.partition(" ")
        answer = read(text.replace("\\n", "\n"), **SETTINGS[setting])
        got = label(answer)
        verdict = "right" if got in labels.split(",") else "missed" if got == "unclear" else "wrong"
        grades[verdict].append(f"{line} -> {got}: {answer.explanation}")
    return grades
