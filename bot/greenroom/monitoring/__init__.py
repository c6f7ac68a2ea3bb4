"""Alerts, checks and paging."""
