"""What any package may use: errors, and reading and writing a user's files."""
