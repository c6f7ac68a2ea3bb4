"""What there is to show about a case, for Slack and the terminal alike. Nothing here writes."""
