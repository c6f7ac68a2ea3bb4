"""What Greenroom makes of the show."""

from rich.table import Column

from greenroom.base.wording import counted
from greenroom.cli.terminal import print_table, say
from greenroom.show.feed import Feed
from greenroom_agents.contracts import RecentGuest
from greenroom_agents.preferences import read_preferences


def print_understood(preferences: str) -> None:
    understood = read_preferences(preferences)
    for title, lines in {"Wanted": understood.wanted, "Unwanted": understood.unwanted}.items():
        say(title, "bold")
        for line in lines or ["(nothing)"]:
            say(f"  - {line}")


def print_imported(feed: Feed) -> None:
    named = sum(episode.name is not None for episode in feed.episodes)
    say(
        f"Imported {counted(len(feed.episodes), 'episode')} of {feed.title or 'the show'}, {named} with a guest."
    )
    if feed.cut_because:
        say(f"The rest of the feed was not read: {feed.cut_because}.", "yellow")


def print_guests(guests: list[RecentGuest]) -> None:
    rows = ([guest.date, guest.name, guest.title or ", ".join(guest.topics)] for guest in guests)
    print_table([Column("Date", no_wrap=True), "Guest", "About"], rows)
