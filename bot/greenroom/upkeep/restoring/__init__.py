"""Backups, and making a ledger that is an earlier copy of itself safe to use."""
