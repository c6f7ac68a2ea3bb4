"""Whether the imported mail has the host's side, and whether that is under an address we do not know. Pure."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from greenroom.domain.cases.conversation import words
from greenroom.domain.records.past_mail import Mark
from greenroom.history.threads import Thread


@dataclass(frozen=True)
class Writers:
    hosts_mails: int = 0
    likely_own: str | None = None
    """The address that most often writes as if it were the host's."""
    likely_own_mails: int = 0


def find_writers(threads: Sequence[Thread], own_addresses: frozenset[str]) -> Writers:
    hosts, others = 0, Counter[str]()
    own_names = {word for each in own_addresses for word in words(each.partition("@")[0]) if len(word) > 2}
    for thread in threads:
        opening = thread.opening
        # In mail from or to a known address, whoever else answers is a guest or a colleague.
        came_to = (
            opening.recipients if own_addresses.isdisjoint([opening.sender, *opening.recipients]) else ()
        )
        for mail in thread.mails:
            hosts += mail.sender in own_addresses
            is_like_the_host = mail.author in came_to or not own_names.isdisjoint(words(mail.sender_name))
            answers = is_like_the_host and opening.sender in mail.recipients
            if mail.author not in own_addresses and (answers or mail.mark is Mark.SENT):
                others[mail.author] += 1
    return next((Writers(hosts, *commonest) for commonest in others.most_common(1)), Writers(hosts))
