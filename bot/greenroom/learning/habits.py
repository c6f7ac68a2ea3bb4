"""The host's habits of writing, learned from the replies that they edited and approved.

Only what they typed for several different guests is a habit, so nothing meant for one reaches another.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import TypeVar

from greenroom.domain.cases.approval import Verdict
from greenroom.domain.cases.conversation import guest_key, words
from greenroom.domain.replies.checks import is_fit_as_a_habit
from greenroom.domain.replies.drafts import INSUFFICIENT, MAX_BODY
from greenroom.domain.replies.edits import Edit
from greenroom.domain.replies.letters import BREAK, SCHEDULING, Letter, mentions_a_time
from greenroom.domain.replies.templates import fill, names_of

GUESTS_FOR_A_HABIT = 3
# A habit lapses when most of this many latest edits go against it.
_LATEST = 5
_NAME = "\0"
_CONTACT = re.compile(r"\w@\w|\d[\d ().-]{6,}\d")
_SAID_OF_ANY_PITCH = frozenset(
    words(
        "thank you for thinking of the show this one isn't right fit us so i'm going to pass but i appreciate "
        "taking time write about from have into more over than their them they what when will with would your "
        "guest guests idea pitch podcast episode interview story listeners audience"
    )
)
Habit = TypeVar("Habit", bound=Hashable)


@dataclass(frozen=True)
class Rewording:
    """Sentences that take the place of others. Either side may be empty."""

    old: tuple[str, ...]
    new: tuple[str, ...]
    opens: bool = False
    """For an addition, whether it comes before the message and not after."""


@dataclass(frozen=True)
class Habits:
    greeting: str | None = None
    sign_off: str | None = None
    changes: tuple[Rewording, ...] = ()
    """Oldest first, since a later one may reword what an earlier one wrote."""
    whole_message: tuple[str, ...] = ()

    def rewrite(self, body: str, sender_name: str) -> str:
        if self == Habits():
            return body
        letter = Letter.parse(body)
        message = letter.message
        # This template tells the sender what to send instead, which no habit may take away.
        if INSUFFICIENT not in body:
            message = _with_message(message, self.whole_message) if self.whole_message else message
            for change in self.changes:
                message = _changed(message, change)
        if not _said(message):
            message = letter.message
        greeting = self._greet(sender_name) or letter.greeting
        rewritten = str(Letter(greeting, message, self.sign_off or letter.sign_off))
        return rewritten if len(rewritten) <= MAX_BODY else body

    def _greet(self, sender_name: str) -> str:
        if self.greeting is None or (_NAME in self.greeting and not names_of(sender_name).get("first_name")):
            return ""
        return fill(self.greeting.replace(_NAME, "{first_name}"), sender_name)


def learn_habits(edits: Sequence[Edit], verdict: Verdict, preferences: str) -> Habits:
    """`edits` are oldest first. Greeting and sign-off are shared by all replies but declines.

    A decline may leave unread, so it takes nothing that was written for a welcome guest, and no sentence
    with an address or a number.
    """
    is_decline = verdict is Verdict.DECLINE

    def is_fit(text: str) -> bool:
        return not mentions_a_time(text) and is_fit_as_a_habit(text.replace(_NAME, ""), preferences)

    alike = [edit for edit in edits if edit.verdict is verdict]
    shared = alike if is_decline else edits
    typed = [
        each for each in _recurring(alike, _typed_sentences) if not (is_decline and _CONTACT.search(each))
    ]
    topical = _recurring(alike, _topical_sentences, guests=2)
    own = {sentence for sentence in typed if sentence not in topical and is_fit(sentence)}
    latest = [_said(Letter.parse(edit.approved).message) for edit in alike[-_LATEST:]]
    changes = _recurring(alike, lambda edit: _changes(edit, own))
    whole = _usual(alike, _whole_message)
    return Habits(
        greeting=next(filter(is_fit, _usual(shared, _greeting_pattern)), None),
        sign_off=next(filter(is_fit, _usual(shared, _sign_off)), None),
        changes=tuple(change for change in changes if _still_holds(change, latest)),
        whole_message=next((message for message in whole if own.issuperset(_said(message))), ()),
    )


def _recurring(
    edits: Iterable[Edit], found_in: Callable[[Edit], Iterable[Habit]], guests: int = GUESTS_FOR_A_HABIT
) -> list[Habit]:
    """What was found for enough guests, each with a sender of their own."""
    seen: dict[Habit, list[Edit]] = defaultdict(list)
    for edit in edits:
        for habit in found_in(edit):
            seen[habit].append(edit)
    return [
        habit
        for habit, where in seen.items()
        if len({guest_key(edit.guest_name) or edit.recipient for edit in where}) >= guests
        and len({edit.recipient for edit in where}) >= guests
    ]


def _usual(edits: Sequence[Edit], part: Callable[[Edit, Letter], Habit]) -> list[Habit]:
    """The form of this part that the host keeps typing, and that most of their latest edits have."""

    def typed(edit: Edit) -> list[Habit]:
        approved = part(edit, Letter.parse(edit.approved))
        return [approved] if approved and approved != part(edit, Letter.parse(edit.offered)) else []

    latest = [part(edit, Letter.parse(edit.approved)) for edit in edits[-_LATEST:]]
    return [habit for habit in _recurring(edits, typed) if latest.count(habit) * 2 > len(latest)]


def _greeting_pattern(edit: Edit, letter: Letter) -> str:
    names = set(words(f"{edit.sender_name} {edit.guest_name}"))
    pattern = re.sub(
        r"[^\W\d_]+(?:[-'’][^\W\d_]+)*",
        lambda word: _NAME if names.intersection(words(word[0])) else word[0],
        letter.greeting,
    )
    # Only a first name is known for the next sender, and no title.
    is_formal = pattern.count(_NAME) > 1 or re.search(r"\b(?:Mr|Mrs|Ms|Mx|Dr|Prof)\b", pattern)
    return "" if is_formal or _names_them(edit, pattern) else pattern


def _whole_message(edit: Edit, letter: Letter) -> tuple[str, ...]:
    """Nothing where the host's own words ask for times, since the next invitation would ask twice."""
    message = _before_scheduling(letter.message)
    return () if edit.verdict is Verdict.APPROVE and message == letter.message else message


def _sign_off(edit: Edit, letter: Letter) -> str:
    return letter.sign_off


def _typed_sentences(edit: Edit) -> list[str]:
    offered = Letter.parse(edit.offered).message
    approved = _said(Letter.parse(edit.approved).message)
    return [each for each in approved if each not in offered and not _names_them(edit, each)]


def _topical_sentences(edit: Edit) -> list[str]:
    """A sentence like "We never cover crypto" recurs, and is still no answer to the next pitch."""
    subject = {word[:6] for word in words(edit.about) if len(word) > 3 and word not in _SAID_OF_ANY_PITCH}
    return [each for each in _typed_sentences(edit) if subject & {word[:6] for word in words(each)}]


def _names_them(edit: Edit, text: str) -> bool:
    organisation = edit.recipient.rpartition("@")[2].rpartition(".")[0]
    names = set(words(f"{edit.sender_name} {edit.guest_name} {organisation}"))
    return bool(
        names.intersection(words(" ".join(re.findall(r"\b[^\Wa-z\d]\w+", text)))) - _SAID_OF_ANY_PITCH
    )


def _changes(edit: Edit, own: set[str]) -> list[Rewording]:
    # Other times are no change of voice.
    offered, approved = (
        tuple(SCHEDULING if each.startswith(SCHEDULING) else each for each in Letter.parse(body).message)
        for body in (edit.offered, edit.approved)
    )
    found = []
    for kind, start, end, new_start, new_end in SequenceMatcher(None, offered, approved, False).get_opcodes():
        old, typed = offered[start:end], approved[new_start:new_end]
        if kind == "equal" or any(each.startswith(SCHEDULING) for each in old):
            continue
        new = tuple(each for each in typed if each in own or each == BREAK)
        # Where the host wrote something different each time, what they struck out is still needed.
        is_mostly_habit = 2 * len("".join(_said(new))) >= len("".join(_said(typed)))
        if _said(old) and is_mostly_habit:
            found.append(Rewording(_said(old), new if _said(new) else ()))
        elif _said(new) and not _said(old):
            found.append(Rewording((), new, opens=start == 0))
        else:
            found += [Rewording((), (each,), opens=each == approved[0]) for each in _said(new)]
    return found


def _still_holds(change: Rewording, latest: Sequence[tuple[str, ...]]) -> bool:
    def follows(said: tuple[str, ...]) -> bool:
        return not set(change.old) & set(said) and set(_said(change.new)) <= set(said)

    return sum(map(follows, latest)) * 2 > len(latest)


def _changed(message: tuple[str, ...], change: Rewording) -> tuple[str, ...]:
    change = replace(change, new=tuple(each for each in change.new if each == BREAK or each not in message))
    if not change.old:
        if not _said(change.new):
            return message
        at = 0 if change.opens else len(_before_scheduling(message))
        return (*message[:at], *change.new, *message[at:])
    if not set(change.old) <= set(message):
        return message
    at = message.index(change.old[0])
    return (*message[:at], *change.new, *(each for each in message[at:] if each not in change.old))


def _with_message(message: tuple[str, ...], own: tuple[str, ...]) -> tuple[str, ...]:
    return (*own, *message[len(_before_scheduling(message)) :])


def _before_scheduling(message: tuple[str, ...]) -> tuple[str, ...]:
    at = next((at for at, each in enumerate(message) if each.startswith(SCHEDULING)), None)
    return message if at is None else message[: max(at - 1, 0)]


def _said(message: Iterable[str]) -> tuple[str, ...]:
    return tuple(each for each in message if each != BREAK and not each.startswith(SCHEDULING))
