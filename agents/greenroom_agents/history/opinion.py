"""What the past says of one new pitch, and how much that counts beside the written preferences."""

from dataclasses import dataclass, field

from greenroom_agents.contracts import Outcome, PastPitch
from greenroom_agents.history.selection import is_about_the_subject, weight_of
from greenroom_agents.history.senders import Record
from greenroom_agents.reference import log_odds, logistic

TELLS_APART = 1.0
"""The separation from which the model is relied on."""
_EVEN = 0.55
"""The standing that says nothing either way."""
_PRECEDENT_PULL = 5.0
_RECORD_PULL = 0.3
RELATED_FROM = 0.4
_WRITTEN_PULL = 0.08
_WELCOME_FROM = 0.7


@dataclass(frozen=True)
class Precedent:
    pitch: PastPitch
    closeness: float
    """Of its subject: 0 for an unrelated one and 1 for the same."""

    @property
    def invited(self) -> bool:
        return self.pitch.outcome is Outcome.INVITED


@dataclass(frozen=True)
class Opinion:
    """With its defaults, it changes nothing."""

    precedents: tuple[Precedent, ...] = ()
    """The most alike first. Unrelated pitches are left out."""
    record: Record = field(default_factory=Record)
    everyone: Record = field(default_factory=Record)
    standing: float = 0.5
    """0 for the usual pitch that was turned down, and 1 for the usual invited one."""
    separation: float = 0.0
    ceiling: float | None = None
    """The standing below which it may be declined unseen."""

    @property
    def trust(self) -> float:
        """From 0 to 1, by how well the model tells this show's own past pitches apart."""
        return self.separation**2 / (self.separation**2 + 3)

    def blend(self, overlap: float) -> float:
        """The overlap with the written preferences and the episodes, moved by what the host has done."""
        if not self.everyone.total:
            return overlap
        written = log_odds(overlap) + _PRECEDENT_PULL * self._lean() * max(0, 1 - 2 * self.trust)
        learnt = self.separation**2 * (self.standing - _EVEN)
        return logistic((1 - self.trust) * written + learnt + _RECORD_PULL * self.record.lean(self.everyone))

    def rules_out(self, overlap: float) -> bool:
        """Whether the pitch is plainly of a kind that the host turns down. Its sender has no say in this.

        The better it suits the written preferences (`overlap`), the more the past must say against it.
        """
        if self.ceiling is None or self.separation < TELLS_APART or not self.like(invited=False):
            return False
        return self.standing + _WRITTEN_PULL * max(log_odds(overlap), -1.5) < self.ceiling

    @property
    def speaks_for_it(self) -> bool:
        """Whatever the written preferences say, the host should see this one."""
        if self.separation >= TELLS_APART:
            return self.standing >= _WELCOME_FROM
        return any(each.invited and each.closeness > _WELCOME_FROM for each in self.precedents)

    def bears_out(self, *, invited: bool) -> tuple[PastPitch, ...]:
        """The pitches to name for an invitation or a decline, unless the past leans the other way."""
        return self.like(invited=invited) if (self.blend(0.5) > 0.5) == invited else ()

    def like(self, *, invited: bool) -> tuple[PastPitch, ...]:
        """Up to three of the most alike that were invited, or that were not. None is far behind the best."""
        alike = [each for each in self.precedents if each.invited == invited][:3]
        return tuple(each.pitch for each in alike if each.closeness >= 0.75 * alike[0].closeness)

    def _lean(self) -> float:
        """From -1 to 1, by the nearest verdicts alone: they must serve until there is enough to fit.

        An invitation counts double: most pitches are declined, often for reasons other than their subject.
        """
        votes = [
            min((each.closeness - RELATED_FROM) / 0.6, 1.2) ** 2
            * (2 if each.invited else -weight_of(each.pitch))
            for each in self.precedents
            if is_about_the_subject(each.pitch)
        ]
        return sum(votes) / (1 + sum(map(abs, votes)))
