"""Policy as pure functions and frozen values: no I/O and no clock."""
