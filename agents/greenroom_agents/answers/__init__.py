"""Reads a guest's answer to the times that we offered."""

from greenroom_agents.answers.contract import AnswerReader, Intent, Question, TimeAnswer

__all__ = ["AnswerReader", "Intent", "Question", "TimeAnswer"]
