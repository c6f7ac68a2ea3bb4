"""Slack. `views` only renders, `posting` keeps messages up to date, and `listeners` answer people."""
