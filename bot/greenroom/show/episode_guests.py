"""Finds an episode's guests in its title and notes.

Titles capitalise every word, so "Working with Legacy Code" looks like "Testing with Kent Beck". The feed
itself tells them apart: its notes write ordinary words in lower case, and say what people do.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from greenroom.show import name_patterns as patterns

_ORDINARY_ENDING = re.compile(r"(?:tion|sion|ment|ness|ology|ship|ware|ities|ics)s?$")
_ORDINARY_WORDS = re.compile(
    "a|an|my|your|his|her|how|why|what|when|who|best|new|bonus|trailer|welcome|season|episode|special|live|"
    "listeners?|mailbag|questions|answers|thoughts|notes|lessons|tips|update|news|year|holiday|christmas|more"
)
_OPENING_CHARS = 600


class GuestFinder:
    def __init__(self, episodes: Sequence[tuple[str, str]], *, show: str, author: str) -> None:
        """`episodes` holds the title and notes of each."""
        prose = (word.strip('.,;:!?()"“”') for _, notes in episodes for word in notes.split())
        self._lower_case_words = {word for word in prose if word.isalpha() and word.islower()}
        self._show_and_author = f"{show} {author}"
        mentions = Counter(
            name for each in episodes for name in set(re.findall(patterns.NAME, "\n".join(each)))
        )
        self._regulars = {name for name, count in mentions.items() if count >= max(4, len(episodes) / 4)}
        self._interviewers = {
            name
            for _, notes in episodes
            for pattern in (patterns.NOTES_INTERVIEWER, patterns.NOTES_HOST)
            for match in pattern.finditer(notes[:_OPENING_CHARS])
            for name in patterns.split_names(match["names"])
        }
        self._labelled = {name for _, notes in episodes for name in self._first(patterns.NOTES_LABEL, notes)}
        confirmed = [
            self._notes_confirm(names, notes)
            for title, notes in episodes
            if (names := self._first(patterns.TITLE_WITH, title))
        ]
        # A show whose "with ..." usually names a person can be believed when its notes say nothing.
        self._with_means_guest = sum(confirmed) >= max(3, len(confirmed) / 2)

    def find(self, title: str, notes: str) -> list[str]:
        names = next(filter(None, self._readings(patterns.NUMBERING.sub("", title), notes)), [])
        return list(dict.fromkeys(self._in_full(name, notes) for name in names))

    def _readings(self, title: str, notes: str) -> Iterator[list[str]]:
        """From the surest to the least sure."""
        speakers, companions, parts = (
            list(self._matches(pattern, title))
            for pattern in (patterns.TITLE_SPEAKER, patterns.TITLE_WITH, patterns.TITLE_PART)
        )
        opening = notes[:_OPENING_CHARS]
        yield from (names for names in [*speakers, *companions, *parts] if self._notes_confirm(names, notes))
        yield self._first(patterns.TITLE_ANNOUNCES, title)
        yield self._first(patterns.NOTES_LABEL, notes)
        # In "Ann Lee, author of X, talks with Bob", the one who is introduced is the guest.
        introduced = self._full_names(self._first(patterns.NOTES_PROFESSION, opening))
        yield [name for name in introduced if name in self._first(patterns.NOTES_SPEAKER, opening)]
        interviewed = self._first(patterns.NOTES_INTERVIEWED, opening)
        yield from (
            names for names in companions if interviewed and _describes(interviewed[0], names[0], opening)
        )
        yield [name for name in interviewed if not all(map(self._is_ordinary, name.split()))]
        yield from (names for names in [*speakers, *companions] if names == self._full_names(names))
        yield introduced
        yield self._full_names(self._first(patterns.NOTES_SPEAKER, opening))
        yield self._full_names(self._first(patterns.NOTES_SUBJECT, opening))
        if self._with_means_guest:
            yield from (
                names for names in companions if not any(map(self._is_ordinary, " ".join(names).split()))
            )
        # Two capitalised words on their own are as often a subject as a name.
        yield from (names for names in parts if names == self._full_names(names) and names != [title])

    def _notes_confirm(self, names: Sequence[str], notes: str) -> bool:
        people = {
            person
            for pattern in (
                patterns.NOTES_LABEL,
                patterns.NOTES_INTERVIEWED,
                patterns.NOTES_SPEAKER,
                patterns.NOTES_PROFESSION,
            )
            for found in self._matches(pattern, notes[:_OPENING_CHARS])
            for person in found
        }
        first_names = {person.split()[0] for person in people}
        return any(
            name in people or name in self._labelled or name in first_names or name.split()[0] in people
            for name in names
        )

    def _matches(self, pattern: re.Pattern[str], text: str) -> Iterator[list[str]]:
        for match in pattern.finditer(text):
            people = map(self._without_job_title, patterns.split_names(match["names"]))
            if guests := [name for name in people if not self.is_host(name)]:
                yield guests

    def _first(self, pattern: re.Pattern[str], text: str) -> list[str]:
        return next(self._matches(pattern, text), [])

    def is_host(self, name: str) -> bool:
        # Someone who interviews in one episode may be the guest in another, but is then named in full.
        is_interviewer = " " not in name and name in self._interviewers
        is_in_show = f" {name} " in f" {self._show_and_author.replace(',', ' ')} "
        return is_interviewer or is_in_show or name in self._regulars

    def _without_job_title(self, name: str) -> str:
        """Gives "Morgan Holmes" for "Flight Nurse Morgan Holmes"."""
        words = re.sub(f"^{patterns.HONORIFIC}(?=\\S+ )", "", name).split()
        leading = [
            index for index, word in enumerate(words[:-2]) if word[0].isupper() and self._is_ordinary(word)
        ]
        return " ".join(words[leading[-1] + 1 :] if leading else words)

    def _is_ordinary(self, word: str) -> bool:
        lower = word.lower()
        is_acronym = word.isupper() and len(word) > 2 and "." not in word
        return (
            is_acronym
            or lower in self._lower_case_words
            or _ORDINARY_WORDS.fullmatch(lower) is not None
            or (len(word) > 8 and _ORDINARY_ENDING.search(lower) is not None)
        )

    def _full_names(self, names: Sequence[str]) -> list[str]:
        def is_full_name(name: str) -> bool:
            words = [word for word in name.split() if word[0].isupper()]
            is_activity = words[0].endswith("ing") and len(words[0]) > 6
            return 2 <= len(words) <= 3 and not is_activity and not any(map(self._is_ordinary, words))

        return list(filter(is_full_name, names))

    def _in_full(self, name: str, notes: str) -> str:
        """A title may give only "Richard" or "Dr. Fisher"."""
        if " " not in name:
            pattern = rf"\b({re.escape(name)} {patterns.NAME_WORD})"
        elif re.match(patterns.HONORIFIC, name):
            pattern = rf"{patterns.HONORIFIC}({patterns.NAME_WORD} {re.escape(name.split()[-1])})\b"
        else:
            return name
        match = re.search(pattern, notes)
        return match[1] if match and not self._is_ordinary(match[1].split()[-1]) else name


def _describes(work: str, name: str, notes: str) -> bool:
    """As in "talking to Saltmarsh legend Mina Okoro", where the first name is a book's or a firm's."""
    between = r"\W? (?:(?!(?:about|on|of|and|with|from|at|in) )[a-z-]+,? ){1,3}"
    return re.search(f"{re.escape(work)}{between}{re.escape(name)}", notes) is not None


def join_names(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def subject_of(title: str, names: Sequence[str]) -> str:
    """What is left of a title without its number and its guests."""
    subject = patterns.NUMBERING.sub("", title)
    words = {word for name in names for word in name.split()}
    for pattern in (
        patterns.TITLE_ANNOUNCES,
        patterns.TITLE_SPEAKER,
        patterns.TITLE_WITH,
        patterns.TITLE_PART,
    ):
        match = next((each for each in pattern.finditer(subject) if words & set(each["names"].split())), None)
        if match:
            before = re.sub(r"(?i)^an? $", "", subject[: match.start()])
            after = re.sub(r"^ (?i:about|on) ", "", subject[match.end() :])
            subject = f"{before.rstrip(' (')} {after.lstrip(')')}"
            break
    return " ".join(subject.split()).strip(" -–—:|,&")
