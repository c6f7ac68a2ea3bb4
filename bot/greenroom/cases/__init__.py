"""How a case changes, and what there is to show about it."""
