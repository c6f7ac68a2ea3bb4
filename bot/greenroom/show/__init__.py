"""The host's preferences, guests and episodes."""
