"""The one door through which replies leave."""
