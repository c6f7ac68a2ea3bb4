"""Block Kit from plain values, without any I/O."""
