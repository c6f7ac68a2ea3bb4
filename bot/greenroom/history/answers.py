"""Who answered a past pitch, and what it means if nobody did. Pure."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta

from greenroom.domain.cases.contacts import are_colleagues
from greenroom.domain.records.past_mail import Finding, Mark, PastMail
from greenroom.history.threads import Thread
from greenroom_agents.contracts import Kind

TIME_TO_ANSWER = timedelta(days=14)
_ANSWER_ELSEWHERE_WITHIN = timedelta(days=30)
# A host who sent nothing for so long has not given us their sent mail.
_LONGEST_QUIET = timedelta(days=90)


def exchange(thread: Thread, own_addresses: frozenset[str]) -> list[PastMail]:
    """The later mail between the host and the pitch's side. A forward to a colleague is none of it."""
    opening = thread.opening
    side = {opening.sender, opening.author} - own_addresses
    said = []
    for mail in thread.mails:
        if mail.mark is Mark.BY_GREENROOM:
            continue
        if mail.sender in own_addresses:
            if not side.isdisjoint(mail.recipients):
                said.append(mail)
        elif mail.sender in side or are_colleagues(mail.sender, opening.sender):
            # Those whom a colleague's forward went to are the show's people.
            copied = mail.recipients if mail.author == mail.sender else ()
            side |= {mail.sender, *(each for each in copied if not _is_the_shows(each, own_addresses))}
            said.append(mail)
    return said[1:]


def _is_the_shows(address: str, own_addresses: frozenset[str]) -> bool:
    return address in own_addresses or any(are_colleagues(address, each) for each in own_addresses)


class Silence:
    """Tells a pitch that the host let lie from one whose answer we merely cannot see."""

    def __init__(self, threads: Sequence[Thread], own_addresses: frozenset[str]) -> None:
        self.mail_ends = max(mail.at for thread in threads for mail in thread.mails)
        self._own = own_addresses
        self._host_wrote: list[datetime] = []
        self._outside_pitches: dict[str, list[datetime]] = defaultdict(list)
        for thread in threads:
            for mail in thread.mails:
                if mail.sender in own_addresses:
                    self._host_wrote.append(mail.at)
                    for address in () if thread.opening.kind is Kind.PITCH else mail.recipients:
                        self._outside_pitches[address].append(mail.at)
        for moments in (self._host_wrote, *self._outside_pitches.values()):
            moments.sort()

    def finding(self, thread: Thread) -> Finding:
        opening = thread.opening
        wrote_to_them = self._outside_pitches.get(opening.sender, [])
        if any(self._shows_an_answer(each, opening) for each in thread.mails) or _any_between(
            wrote_to_them, opening.at, opening.at + _ANSWER_ELSEWHERE_WITHIN
        ):
            return Finding.ANSWERED_ELSEWHERE
        if not _any_between(self._host_wrote, opening.at - _LONGEST_QUIET, opening.at + _LONGEST_QUIET):
            return Finding.NO_SENT_MAIL
        return Finding.TOO_RECENT if self.mail_ends - opening.at < TIME_TO_ANSWER else Finding.SILENCE

    def _shows_an_answer(self, mail: PastMail, opening: PastMail) -> bool:
        """A producer's, or the host's from an address that we were not told of."""
        if mail.mark in (Mark.ANSWERED, Mark.BY_GREENROOM):
            return True
        is_theirs = mail.sender == opening.sender or are_colleagues(mail.sender, opening.sender)
        return not is_theirs and opening.sender in mail.recipients


def _any_between(moments: list[datetime], start: datetime, end: datetime) -> bool:
    first = bisect_left(moments, start)
    return first < len(moments) and moments[first] <= end
