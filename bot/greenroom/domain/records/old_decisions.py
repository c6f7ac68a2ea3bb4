"""A decision of the workflow that Greenroom replaces."""

from dataclasses import dataclass

from greenroom_agents.contracts import Recommendation


@dataclass(frozen=True)
class OldDecision:
    sender: str
    subject: str
    guest: str
    """The subject and the guest are kept as plain words, for matching. Either may be empty."""
    decision: Recommendation
