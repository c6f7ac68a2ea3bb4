"""Slack's background work: keeping messages in step with the ledger, and polling."""
