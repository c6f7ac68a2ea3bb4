"""From an invitation to a recording."""
