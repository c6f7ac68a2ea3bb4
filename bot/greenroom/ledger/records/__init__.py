"""The rows that reports and learning read: past activity, verdicts and the show."""
