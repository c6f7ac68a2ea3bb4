"""The host's standing choices."""

from dataclasses import dataclass, field

from greenroom.base.errors import UserError
from greenroom.domain.cases.desks import Staffing
from greenroom.domain.mode import Mode
from greenroom.domain.oversight_policy import OversightPolicy
from greenroom.domain.payments.refunds import RefundPolicy
from greenroom.domain.times.booking import BookingPolicy
from greenroom.domain.times.hours import Hours
from greenroom.domain.trust_policy import TrustPolicy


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
    thresholds: Thresholds = field(default_factory=Thresholds)
    caps: Caps = field(default_factory=Caps)
    hours: Hours = field(default_factory=Hours)
    undo_seconds: float = 60
    decline_hold_seconds: float = 14400
    remind_after_hours: float = 24
    recent_guests: int = 30
    from_header: str = ""
    own_addresses: frozenset[str] = frozenset()
    show_name: str = ""
    host_name: str = ""
    mailbox_lacks_smtp: bool = False
    outbox_is_wiped: bool = False
    daily_budget_usd: float | None = None
    booking: BookingPolicy = field(default_factory=BookingPolicy)
    staffing: Staffing = field(default_factory=Staffing)
    refunds: RefundPolicy = field(default_factory=RefundPolicy)
    trust: TrustPolicy = field(default_factory=TrustPolicy)
    oversight: OversightPolicy = field(default_factory=OversightPolicy)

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
