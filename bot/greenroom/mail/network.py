"""What connections to mail servers and token endpoints have in common."""

TIMEOUT_SECONDS = 60.0
