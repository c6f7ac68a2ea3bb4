"""Work on the whole ledger: erasing, copying, and telling that it or the clock has gone back."""
