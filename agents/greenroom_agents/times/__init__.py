"""Reads which time a mail means: one that we offered, or another."""

from greenroom_agents.times.contract import Question, TimeAnswer

__all__ = ["Question", "TimeAnswer"]
