"""Drawing what actions give, for a person at the terminal or as JSON."""
