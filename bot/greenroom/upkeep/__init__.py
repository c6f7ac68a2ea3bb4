"""Backups, and erasing a person."""
