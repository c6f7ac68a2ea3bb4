"""How a feature declares its settings, and how they are read from the environment and .env."""
