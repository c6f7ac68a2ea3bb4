"""The host's standing choices."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from greenroom.base.errors import UserError
from greenroom.domain.cases.desks import Staffing
from greenroom.domain.mode import Mode
from greenroom.domain.times.booking import BookingPolicy
from greenroom.domain.times.hours import Hours

Group = TypeVar("Group")


@dataclass(frozen=True)
class Thresholds:
    min_overlap: float = 0.3
    max_redundancy: float = 0.7
    decline_confidence: float = 0.85
    spot_check_rate: float = 0.1


@dataclass(frozen=True)
class Caps:
    """The caps per sender and domain stop loops, so they count only replies that no person approved."""

    per_hour: int = 30
    per_sender_per_day: int = 3
    per_domain_per_day: int = 20


@dataclass(frozen=True)
class Policy:
    """The fields are what several features share. A feature's own settings come from `of`."""

    thresholds: Thresholds
    caps: Caps
    hours: Hours
    undo_seconds: float
    decline_hold_seconds: float
    remind_after_hours: float
    recent_guests: int
    from_header: str
    own_addresses: frozenset[str]
    show_name: str
    host_name: str
    mailbox_lacks_smtp: bool
    outbox_is_wiped: bool
    daily_budget_usd: float | None
    booking: BookingPolicy
    staffing: Staffing
    groups: Mapping[type, Any] = field(repr=False, hash=False)

    def of(self, group: type[Group]) -> Group:
        return cast(Group, self.groups[group])

    @property
    def author(self) -> str:
        """Without GREENROOM_FROM there is no SMTP either, and replies are only written to files."""
        return self.from_header or "host@greenroom.invalid"

    def check_mode(self, mode: Mode) -> None:
        """Replies to real people must not end up as files that nobody looks at."""
        if self.mailbox_lacks_smtp and mode is not Mode.SHADOW:
            raise UserError(f"A live mailbox in {mode} mode needs SMTP_URL; set it, or use shadow mode.")
        if self.outbox_is_wiped and mode is not Mode.SHADOW:
            raise UserError(f"Replies written to this disk are wiped, so {mode} mode needs SMTP_URL; set it.")
