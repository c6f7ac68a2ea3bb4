"""A reply as it was offered, and as the host changed and approved it."""

from dataclasses import dataclass
from datetime import datetime

from greenroom.domain.cases.approval import Verdict


@dataclass(frozen=True)
class Edit:
    verdict: Verdict
    offered: str
    approved: str
    recipient: str
    sender_name: str
    guest_name: str
    about: str
    """The pitch's subject and topics."""
    at: datetime
    """When it was approved."""
