"""How much of the past Greenroom would have handled alone, judging each pitch only by what came before it."""

from collections.abc import Iterable
from datetime import datetime, time

from greenroom.base.wording import counted
from greenroom.domain.doubts import PriorContact
from greenroom.domain.mail import Mail
from greenroom.domain.policy import Policy
from greenroom.domain.routing import Route
from greenroom.judging.judge import Findings, assess
from greenroom.ledger.books import Books
from greenroom.ledger.records.past_mails import CONTROLS
from greenroom.ledger.records.past_replies import REVISION
from greenroom_agents.contracts import Frozen, Kind, Outcome, PastPitch, Recommendation
from greenroom_agents.history import Replayed

_LATEST = f"{CONTROLS}backtest"
NO_PROOF = (
    "This looks back at past mail. It is no part of the bounds in the report, and does not open auto mode."
)


class Backtest(Frozen):
    at: datetime
    unwanted: int = 0
    """Pitches that the host declined or left unanswered."""
    handled_alone: int = 0
    """Of the unwanted."""
    invited: int = 0
    advised: int = 0
    """Of the invited, those whom the advice was to invite."""
    lost: tuple[str, ...] = ()
    """The ids of the invited who would have been auto-declined."""

    @property
    def pitches(self) -> int:
        return self.unwanted + self.invited

    def lines(self) -> list[str]:
        share = f" ({self.handled_alone / self.unwanted:.0%})" if self.unwanted else ""
        return [
            f"{self.pitches} past pitches were judged, each only by what came before it."
            if self.pitches != 1
            else "1 past pitch was judged, only by what came before it.",
            f"Of the {self.unwanted} that you declined or left unanswered, "
            f"{self.handled_alone}{share} would have been declined without you."
            if self.unwanted
            else "You declined none, and left none unanswered.",
            f"Of the {counted(self.invited, 'guest')} you invited, {len(self.lost) or 'none'} would have been "
            f"lost, and the advice was to invite {self.advised}."
            if self.invited
            else "You invited none.",
        ]


def count(replayed: Iterable[Replayed], policy: Policy, now: datetime) -> Backtest:
    unwanted = handled = invited = advised = 0
    lost = []
    for each in replayed:
        route, recommendation = _routed(each, policy)
        if each.pitch.outcome is Outcome.INVITED:
            invited += 1
            advised += recommendation is Recommendation.BOOK
            lost += [each.pitch.id] if route is Route.AUTO_DECLINE else []
        else:
            unwanted += 1
            handled += route is Route.AUTO_DECLINE
    return Backtest(
        at=now, unwanted=unwanted, handled_alone=handled, invited=invited, advised=advised, lost=tuple(lost)
    )


def _routed(replayed: Replayed, policy: Policy) -> tuple[Route, Recommendation | None]:
    if replayed.sorting.kind is not Kind.PITCH:
        return Route.GENERAL, None
    findings = Findings(replayed.sorting, replayed.extraction, replayed.scores, replayed.decision)
    then = datetime.combine(replayed.pitch.date, time(), policy.hours.zone)
    _, found = assess(_as_mail(replayed.pitch), findings, (), PriorContact(), policy.thresholds, then)
    return found.routing.route, found.advice.recommendation


def _as_mail(pitch: PastPitch) -> Mail:
    sender = pitch.sender
    return Mail(
        author=sender, sender=sender, sender_name=pitch.sender_name, subject=pitch.subject, text=pitch.text
    )


def keep(books: Books, backtest: Backtest, revision: str | None) -> None:
    books.controls.set(_LATEST, {"revision": revision, "backtest": backtest.model_dump(mode="json")})


def latest(books: Books) -> Backtest | None:
    """None once the imported mail has changed."""
    kept = books.controls.get(_LATEST)
    is_current = kept and kept["revision"] == books.controls.get(REVISION)
    return Backtest.model_validate(kept["backtest"]) if is_current else None
