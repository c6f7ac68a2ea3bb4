"""Reads what the host's replies in a past thread mean."""

from greenroom_agents.outcomes.contract import LaterMail, Meaning, PastThread, ThreadReading
from greenroom_agents.outcomes.reader import plain_meaning, read_outcomes

__all__ = ["LaterMail", "Meaning", "PastThread", "ThreadReading", "plain_meaning", "read_outcomes"]
