"""Looking after the ledger: backups and restores, erasing a person, and a clock that jumps."""
