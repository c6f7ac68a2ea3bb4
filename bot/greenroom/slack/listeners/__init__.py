"""Thin listeners. Each commits what it was asked before it acknowledges, and calls Slack only afterwards."""
