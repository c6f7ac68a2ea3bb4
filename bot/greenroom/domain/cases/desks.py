"""Desks: where each kind of mail goes, and who answers there."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Desk:
    channel: str | None = None
    approvers: tuple[str, ...] = ()


@dataclass(frozen=True)
class Staffing:
    main: Desk = field(default_factory=Desk)
    """Pitches, and every desk that has nobody of its own."""
    by_route: Mapping[str, Desk] = field(default_factory=dict)

    @property
    def everyone(self) -> frozenset[str]:
        return frozenset(self.main.approvers).union(*(desk.approvers for desk in self.by_route.values()))

    def approvers_of(self, route: str | None) -> tuple[str, ...]:
        return self.by_route.get(route or "", self.main).approvers or self.main.approvers

    def own_desk(self, route: str | None) -> Desk | None:
        """None where the route's cards go with the pitches."""
        desk = self.by_route.get(route or "")
        return desk if desk and (desk.channel or desk.approvers) else None
