"""The modes, and whether auto mode can be trusted."""
