"""What all features share of a case: changing it, presenting it, and the daily batch and reminder."""
