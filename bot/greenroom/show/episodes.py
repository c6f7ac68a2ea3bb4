"""The show's past episodes, from its feed."""

from collections.abc import Callable, Sequence

from greenroom.base.errors import UserError
from greenroom.domain.times.hours import Hours
from greenroom.ledger.books import Ledger
from greenroom.ledger.records.show import Episodes
from greenroom.runtime.notices import clear_notice, raise_notice
from greenroom.show.tasks import ShowTask
from greenroom_agents.contracts import RecentGuest

ReadEpisodes = Callable[[str], Sequence[RecentGuest]]


def import_episodes(ledger: Ledger, source: str, episodes: Sequence[RecentGuest]) -> None:
    """Remembers the source for the daily refresh. Episodes that have dropped off the same feed are kept."""
    with ledger.write() as books:
        listed = {episode.title for episode in episodes}
        same_feed = books.controls.get("feed") == source
        older = [episode for episode in books.of(Episodes).all() if same_feed and episode.title not in listed]
        books.of(Episodes).replace_all([*episodes, *older])
        books.controls.set("feed", source)
        clear_notice(books, "feed")


def refresh_episodes(ledger: Ledger, read: ReadEpisodes) -> None:
    with ledger.read() as books:
        source = books.controls.get("feed")
    try:
        import_episodes(ledger, source, read(source))
    except UserError as error:
        with ledger.write() as books:
            raise_notice(books, "feed", f"The feed could not be refreshed, so its last copy is used. {error}")


def request_daily_refresh(ledger: Ledger, hours: Hours) -> None:
    with ledger.write() as books:
        today = str(hours.day(books.now))
        if books.controls.get("feed") and not books.controls.has_run("feed", today):
            books.controls.record_run("feed", today)
            books.tasks.request(ShowTask.REFRESH_FEED, "feed")
