"""Finds the mail in files: mailboxes, archives, JSON and CSV."""
