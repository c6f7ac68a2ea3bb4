"""Reads a guest's answer to the times that we offered."""

from greenroom_agents.answers.contract import Question, TimeAnswer

__all__ = ["Question", "TimeAnswer"]
