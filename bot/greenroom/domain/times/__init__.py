"""Recording times, and the host's days and hours."""
