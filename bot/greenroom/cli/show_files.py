"""`prefs` and `guests`: what Greenroom makes of the show."""

from datetime import date
from pathlib import Path

from rich.table import Column

from greenroom.base.wording import counted
from greenroom.cli.terminal import open_parts, print_json, print_table, say
from greenroom.show.episodes import import_episodes
from greenroom.show.feed import Feed, read_feed
from greenroom.show.folder import GUESTS
from greenroom.wiring.parts import Parts
from greenroom_agents.preferences import read_preferences


def print_understood(preferences: str) -> None:
    understood = read_preferences(preferences)
    for title, lines in {"Wanted": understood.wanted, "Unwanted": understood.unwanted}.items():
        say(title, "bold")
        for line in lines or ["(nothing)"]:
            say(f"  - {line}")


def import_feed(parts: Parts, source: str, feed: Feed) -> None:
    # The daily refresh may run in another folder.
    lasting = source if "://" in source else str(Path(source).expanduser().resolve())
    import_episodes(parts.ledger, lasting, feed.episodes)
    named = sum(episode.name is not None for episode in feed.episodes)
    say(
        f"Imported {counted(len(feed.episodes), 'episode')} of {feed.title or 'the show'}, {named} with a guest."
    )
    if feed.cut_because:
        say(f"The rest of the feed was not read: {feed.cut_because}.", "yellow")


def import_guests(source: str) -> None:
    import_feed(open_parts(), source, read_feed(source))


def list_guests(as_json: bool) -> None:
    parts = open_parts()
    with parts.ledger.read() as books:
        has_a_feed = bool(books.controls.get("feed"))
    listed = () if has_a_feed and not (parts.settings.home / GUESTS).exists() else parts.files.read_guests()
    guests = sorted(parts.library.guests(listed), key=lambda guest: guest.date or date.max, reverse=True)
    if as_json:
        for guest in guests:
            print_json(guest.model_dump(mode="json"))
    else:
        rows = ([guest.date, guest.name, guest.title or ", ".join(guest.topics)] for guest in guests)
        print_table([Column("Date", no_wrap=True), "Guest", "About"], rows)
