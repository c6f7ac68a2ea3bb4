"""Judges past pitches again, each only by what came before it."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from greenroom_agents.contracts import Decision, Extraction, Outcome, PastPitch, Scores, Show, Sorting
from greenroom_agents.history.selection import newest_first, worth_fitting
from greenroom_agents.ports import Agents, Meter
from greenroom_agents.reading.people import same_person

_GROWTH = 0.1
"""The model is fitted again once the history has grown by this share."""


@dataclass(frozen=True)
class Replayed:
    """What the agents would have said. The caller routes it."""

    pitch: PastPitch
    sorting: Sorting
    extraction: Extraction
    scores: Scores
    decision: Decision


def backtest(show: Show, agents: Agents, meter: Meter) -> Iterator[Replayed]:
    """One result for each of `worth_fitting(show.history)`, oldest first.

    Each is judged by today's preferences, and by the episodes and pitches of earlier days. With a language
    model's agents, every pitch costs what a new one does.
    """
    everything = newest_first(show.history)
    known: tuple[PastPitch, ...] = ()
    fitted_on, waiting = dt.date.min, 0
    for pitch in reversed(worth_fitting(everything)):
        if pitch.date > fitted_on and waiting >= _GROWTH * len(known):
            known = worth_fitting(each for each in everything if each.date < pitch.date)
            fitted_on, waiting = pitch.date, 0
        waiting += 1
        then, mail = _as_it_was(show, pitch, known), pitch.mail
        extraction = agents.extractor.extract(mail, then, meter)
        scores = agents.scorer.score(mail, extraction, then, meter)
        decision = agents.synthesizer.decide(mail, extraction, scores, then, meter)
        yield Replayed(pitch, agents.sorter.sort(mail, then, meter), extraction, scores, decision)


def _as_it_was(show: Show, pitch: PastPitch, known: Sequence[PastPitch]) -> Show:
    """An episode without a date is kept, unless this very pitch led to it."""
    own = pitch.guest_name if pitch.outcome is Outcome.INVITED else None
    guests = tuple(
        guest
        for guest in show.guests
        if (guest.date or dt.date.min) < pitch.date
        and (guest.date or not same_person(own or "", guest.name or ""))
    )
    return show.model_copy(update={"guests": guests, "today": pitch.date, "history": known})
