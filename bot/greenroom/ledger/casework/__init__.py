"""The rows that make up a case."""
