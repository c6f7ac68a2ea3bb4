"""Noticing repeated overrides, and applying the edit that they suggest."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from greenroom.base.errors import UserError
from greenroom.domain.cases.approval import Actor
from greenroom.domain.cases.case import Case
from greenroom.domain.cases.conversation import guest_key
from greenroom.domain.policy import Policy
from greenroom.domain.records.suggestions import Suggestion, SuggestionStatus
from greenroom.domain.records.track_record import wants_the_guest
from greenroom.learning.overrides import OVERRIDES_FOR_A_SUGGESTION, overrides_taste, plain_topic
from greenroom.learning.preference_lines import with_line
from greenroom.learning.tasks import LearningTask
from greenroom.ledger.books import Books, Ledger
from greenroom.ledger.records.show import PreferenceVersion
from greenroom.ledger.running.tasks import Lease
from greenroom.show.library import Library
from greenroom_agents.matching.space import Space, Spaces

_SEARCHED_UP_TO = "suggestions-searched-up-to"
_LATEST_PITCHES = 1000
_SAME_SUBJECT = 0.5


@dataclass(frozen=True)
class _Judged:
    case: Case
    topics: list[str]
    wanted: bool
    is_override: bool


@dataclass(frozen=True)
class Suggester:
    ledger: Ledger
    policy: Policy
    spaces: Spaces

    def tick(self) -> None:
        with self.ledger.read() as books:
            latest = books.track_record.latest_verdict_id(
                books.now - timedelta(seconds=self.policy.undo_seconds)
            )
            if latest <= (books.controls.get(_SEARCHED_UP_TO) or 0):
                return
        with self.ledger.write() as books:
            books.controls.set(_SEARCHED_UP_TO, latest)
            books.tasks.request(LearningTask.FIND_SUGGESTIONS, "all")

    def search(self, lease: Lease) -> None:
        with self.ledger.read() as books:
            judged = self._unused_verdicts(books)
        for wanted in (True, False):
            overrides = [each for each in judged if each.is_override and each.wanted is wanted]
            if len(overrides) < OVERRIDES_FOR_A_SUGGESTION:
                continue
            # A host who invites some guests on a subject has nothing against the subject.
            against = [] if wanted else [each for each in judged if each.wanted]
            found, _ = self.spaces.run_or_use_words(
                partial(_common_subjects, overrides, against), lambda _: None
            )
            with self.ledger.write(lease) as books:
                for line, case_ids in found:
                    books.tasks.request(
                        LearningTask.SUGGESTION, books.learning.suggest(wanted, line, case_ids)
                    )

    def _unused_verdicts(self, books: Books) -> list[_Judged]:
        latest = books.track_record.judged_cases(_LATEST_PITCHES)
        given_before = books.now - timedelta(seconds=self.policy.undo_seconds)
        verdicts = books.track_record.hosts_verdicts(given_before, from_case=latest[-1].id) if latest else {}
        used = {case_id for each in books.learning.suggestions() for case_id in each.case_ids}
        judged = []
        for case in latest:
            verdict, assessment = verdicts.get(case.id), case.assessment
            if verdict is None or assessment is None or case.id in used:
                continue
            if topics := list(filter(None, map(plain_topic, assessment.extraction.topics_pitched))):
                wanted = wants_the_guest(verdict)
                judged.append(_Judged(case, topics, wanted, overrides_taste(assessment, verdict)))
        return judged


def open_suggestion(books: Books, suggestion_id: int) -> Suggestion:
    suggestion = books.learning.suggestion(suggestion_id)
    if suggestion.fate is not SuggestionStatus.OPEN:
        raise UserError(f"That suggestion has been {suggestion.fate} already.")
    return suggestion


def apply_suggestion(library: Library, suggestion_id: int, line: str, actor: Actor) -> PreferenceVersion:
    """`line` is the wording that the host saw last."""
    with library.ledger.read() as books:
        suggestion = open_suggestion(books, suggestion_id)
    in_force = library.preferences()
    edited = with_line(in_force.text, line, wanted=suggestion.wanted)
    saved = library.edit_preferences(edited, actor, based_on=in_force.id)
    with library.ledger.write() as books:
        settle(books, suggestion_id, SuggestionStatus.APPLIED, actor)
    return saved


def settle(books: Books, suggestion_id: int, fate: SuggestionStatus, actor: Actor) -> None:
    books.learning.settle_suggestion(suggestion_id, fate)
    books.audit.record(None, f"suggestion-{fate}", actor.name, suggestion=suggestion_id)
    books.tasks.request(LearningTask.SUGGESTION, suggestion_id, urgent=True)


def _common_subjects(
    overrides: Sequence[_Judged], against: Sequence[_Judged], space: Space
) -> list[tuple[str, list[int]]]:
    """A line for each group of overrides on one subject, with their cases."""
    vectors = space.embed(["; ".join(each.topics) for each in (*overrides, *against)])
    near = space.closeness(vectors, vectors) >= _SAME_SUBJECT
    left, found = set(range(len(overrides))), []
    for centre in sorted(left, key=lambda at: -near[at, : len(overrides)].sum()):
        group = sorted(at for at in left if near[centre, at])
        guests = {guest_key(overrides[at].case.guest_name) or overrides[at].case.sender for at in group}
        if len(guests) < OVERRIDES_FOR_A_SUGGESTION or near[centre, len(overrides) :].any():
            continue
        left -= set(group)
        middle = vectors[group].mean(axis=0)
        typical = [
            topics[int(space.closeness(space.embed(topics), middle).argmax())]
            for topics in (overrides[at].topics for at in group[:OVERRIDES_FOR_A_SUGGESTION])
        ]
        found.append(("; ".join(dict.fromkeys(typical)), sorted(overrides[at].case.id for at in group)))
    return found
