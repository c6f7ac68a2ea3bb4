"""How a case changes. Every change goes through `changes`."""
