"""The show's preferences and guests."""

from collections.abc import Sequence

from greenroom.domain.times.hours import Hours
from greenroom.ledger.records.show import PreferenceVersion
from greenroom.slack.taps import Tap, TapKind
from greenroom.slack.views.blocks import (
    Block,
    actions,
    button,
    clip,
    context,
    formatted,
    header,
    literal,
    plain,
    section,
)
from greenroom_agents.contracts import Show
from greenroom_agents.preferences import read_preferences


def preferences_blocks(
    in_force: PreferenceVersion, history: Sequence[PreferenceVersion], hours: Hours
) -> list[Block]:
    understood = read_preferences(in_force.text)
    blocks = [
        header("Preferences"),
        section(formatted(f"*In force:* {source_of(in_force)}")),
        *literal(clip(in_force.text, 6000)),
        context(plain(f"Understood as wanted: {'; '.join(understood.wanted)}", 1500)),
        context(plain(f"Understood as unwanted: {'; '.join(understood.unwanted) or 'nothing'}", 1500)),
        actions(button("Edit", Tap(TapKind.EDIT_PREFERENCES), "primary")),
    ]
    for version in history:
        origin = f"edited by <@{version.edited_by}>" if version.edited_by else "read from preferences.md"
        text = formatted(f"Version {version.id}, {hours.spell(version.at)}, {origin}")
        restore = button("View or restore", Tap(TapKind.EDIT_PREFERENCES, str(version.id)))
        blocks.append(section(text, None if version.id == in_force.id else restore))
    return blocks


def source_of(version: PreferenceVersion) -> str:
    if version.overrides_file:
        return f"version {version.id}, kept in the database. It stands in for preferences.md until that file changes."
    return f"version {version.id}, which is preferences.md."


def guests_blocks(show: Show) -> list[Block]:
    lines = [
        clip(
            " · ".join(
                filter(None, [str(guest.date or ""), guest.name, guest.title or ", ".join(guest.topics)])
            ),
            140,
        )
        for guest in show.guests[: min(show.recent_count, 60)]
    ]
    note = f"The latest {len(lines)} of {len(show.guests)}, from recent_guests.json, your feed and your invitations."
    return [header("Recent guests"), *literal("\n".join(lines) or "None yet."), context(plain(note))]
