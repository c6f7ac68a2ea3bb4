"""Bounds on a rate of mistakes that hold however often they are looked at.

Each is a bet against a claimed rate, at odds that are fair if the claim is true. By Ville's inequality, the
chance that a fair bettor ever multiplies their money by 20 is at most 5%.

To test a rate m, a mistake multiplies the money by 1 - c, and a success by 1 + c*m/(1 - m). The upper bound is the
lowest m at which a mixture over several c has won. Weighting may raise the count of mistakes, and never lowers it.
The lower bound bets the other way, on checks made since auto was switched on. Half of its money is kept back and
joins in over time, so a long good record cannot hide a change.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

RISK = 0.05
# 20 would do if sampling rates were known. They are counted, so an upper bound keeps a margin.
_WINS_AT = 25

# The share of the money that a mistake costs, and how much of the money is played that way. Half goes on
# there being no mistakes at all, which makes a clean record nearly as telling as at a single look.
_BETS_ON_FEWER = ((1.0, 0.5), (0.85, 0.15), (0.7, 0.12), (0.5, 0.1), (0.3, 0.07), (0.15, 0.04), (0.06, 0.02))
_BETS_ON_MORE = (0.03, 0.1, 0.25, 0.5, 0.8)
# Of the money kept back for a later change, half has been put into play after this many trials.
_HALF_SPENT_AFTER = 50


class Trial(NamedTuple):
    is_mistake: bool
    worth: float = 1
    """For a success, the chance that a mistake in its place would have been noticed."""


def upper_bound(mistakes: float, successes: float) -> float:
    """The lowest rate that the record rules out. 1 without evidence."""
    return _least(lambda rate: rules_out(rate, mistakes, successes))


def successes_needed(mistakes: float, successes: float, limit: float) -> int:
    """How many more, without a mistake among them, bring the upper bound down to the limit."""
    enough = 1
    while not rules_out(limit, mistakes, successes + enough):
        enough *= 2
    return bisect_left(range(enough), True, key=lambda more: rules_out(limit, mistakes, successes + more))


def lower_bound(trials: Sequence[Trial]) -> float:
    """A rate that has been passed, from the start or since some later trial."""
    return _least(lambda rate: first_alarm(trials, rate) is None) if trials else 0


def first_alarm(trials: Iterable[Trial], limit: float) -> int | None:
    """After how many trials the lower bound passed the limit, if it has.

    Fresh money joins the bet at every trial, so a long good record cannot hide a change.
    """
    purses, kept_back = [0.5] * len(_BETS_ON_MORE), 0.5
    for number, trial in enumerate(trials, 1):
        fresh = kept_back / (_HALF_SPENT_AFTER + number)
        kept_back -= fresh
        gain = (1 - limit) / limit if trial.is_mistake else -trial.worth
        purses = [
            (purse + fresh) * (1 + bet * gain) for purse, bet in zip(purses, _BETS_ON_MORE, strict=True)
        ]
        if sum(purses) / len(purses) + kept_back >= 1 / RISK:
            return number
    return None


def rules_out(rate: float, mistakes: float, successes: float) -> bool:
    """Whether the true rate is below this one."""
    money = 0.0
    for bet, share in _BETS_ON_FEWER:
        if bet < 1 or not mistakes:
            lost = mistakes * math.log1p(-bet) if mistakes else 0
            money += share * math.exp(min(lost + successes * math.log1p(bet * rate / (1 - rate)), 700))
    return money >= _WINS_AT


def _least(holds: Callable[[float], bool]) -> float:
    low, high = 0.0, 1.0
    for _ in range(20):
        middle = (low + high) / 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high
