"""What a person can ask for. Each action checks permission and owns its transaction."""
