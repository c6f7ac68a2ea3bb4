"""Adding a line to the host's preferences, in their own style."""

import re
from collections.abc import Iterator

from greenroom.base.errors import UserError
from greenroom.base.saved_text import one_line
from greenroom.domain.records.suggestions import MAX_LINE
from greenroom_agents.preferences import read_preferences

_LIST_ITEM = re.compile(r"(?:([-*+•])|(\d+)([.)])) +\S")


def with_line(preferences: str, line: str, *, wanted: bool) -> str:
    """The text with the line added where it is understood as meant, and nothing else changes its meaning."""
    line = one_line(line)[:MAX_LINE]
    before = read_preferences(preferences)
    edits = [(each, read_preferences(each)) for each in _placements(preferences.rstrip(), line, wanted)]
    # A file without wishes is taken to want all that it says. Once it has one, only its opening need stay a wish.
    for may_go in (set(), set(before.about) - set(before.wanted[:2])):
        for edited, after in edits:
            gained, lost = set(after.wanted) - set(before.wanted), set(before.wanted) - set(after.wanted)
            more_wanted = gained and lost <= may_go and after.unwanted == before.unwanted
            more_unwanted = set(after.unwanted) > set(before.unwanted) and after.wanted == before.wanted
            if more_wanted if wanted else more_unwanted:
                return edited
    raise UserError("That line is there already, or would not be understood; reword it as a plain subject.")


def _placements(text: str, line: str, wanted: bool) -> Iterator[str]:
    """At the end of each of the host's lists, under a heading of its own, or as a sentence among their prose."""
    lines = text.split("\n")
    for at, (written, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
        if (item := _LIST_ITEM.match(written)) and not following.strip():
            mark = item[1] or f"{int(item[2]) + 1}{item[3]}"
            yield "\n".join([*lines[:at], f"{mark} {line}", *lines[at:], ""])
    yield f"{text}\n\n## {'Topics I want' if wanted else 'Topics I do not want'}\n\n- {line}\n"
    yield f"{text}\n{'Yes' if wanted else 'Not wanted'}: {line.rstrip('.')}.\n"
