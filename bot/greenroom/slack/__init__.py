"""Slack. `views` only renders, `board` keeps messages up to date, and `listeners` answer people."""
