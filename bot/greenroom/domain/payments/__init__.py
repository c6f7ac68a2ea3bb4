"""Accounts, amounts and the rules of a refund."""
