"""A guest who was on the show after their pitch was invited, whatever the mail says. Pure."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from greenroom.domain.cases.conversation import guest_key
from greenroom.domain.records.past_mail import Finding, ImportedThread
from greenroom.domain.times.hours import Hours
from greenroom_agents.contracts import Kind, RecentGuest
from greenroom_agents.reading.people import name_parts, same_person


def with_airings(
    threads: Sequence[ImportedThread], episodes: Iterable[RecentGuest], hours: Hours
) -> list[ImportedThread]:
    """`threads` come oldest first."""
    with_word: dict[str, list[RecentGuest]] = defaultdict(list)
    for episode in episodes:
        for word in set(name_parts(episode.name or "")):
            with_word[word].append(episode)

    def aired(thread: ImportedThread) -> bool:
        name = thread.guest_name or ""
        if not (parts := name_parts(name)):
            return False
        return any(
            # An episode without a date may have come first, and be the very reason for a no.
            (each.date >= hours.day(thread.at) if each.date else thread.finding is not Finding.DECLINED)
            and same_person(name, each.name or "")
            for each in with_word.get(parts[-1], ())
        )

    on_the_show = [each for each in threads if aired(each)]
    found = {each.id for each in on_the_show if each.sorted_as is Kind.PITCH}
    pitched = {guest_key(each.guest_name) for each in on_the_show if each.id in found}
    # A guest's first mail was their pitch, if no other was taken for one. The later ones are about the recording.
    for thread in on_the_show:
        if guest_key(thread.guest_name) not in pitched:
            pitched.add(guest_key(thread.guest_name))
            found.add(thread.id)
    return [replace(each, aired=True) if each.id in found else each for each in threads]
