"""Running the agents' steps, and storing each."""
