"""A case: its states, its people, what it asks of the host, and the verdicts that answer it."""
