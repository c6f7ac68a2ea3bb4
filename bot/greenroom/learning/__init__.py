"""What the host's verdicts and edits teach."""
