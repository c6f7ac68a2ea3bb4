"""Reads what the host's replies in a past thread mean."""

from greenroom_agents.outcomes.contract import LaterMail, Meaning, PastThread, ThreadReading
from greenroom_agents.outcomes.reader import read_outcomes

__all__ = ["LaterMail", "Meaning", "PastThread", "ThreadReading", "read_outcomes"]
