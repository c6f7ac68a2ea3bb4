"""Reads what a later mail on a case does."""

from greenroom_agents.acts.contract import ABOUT_THE_RECORDING, Act, ActReader, FollowUp, Reading, Stage

__all__ = ["ABOUT_THE_RECORDING", "Act", "ActReader", "FollowUp", "Reading", "Stage"]
