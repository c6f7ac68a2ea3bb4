"""Learning the host's taste from the mail that they had before Greenroom, and from their verdicts since."""
