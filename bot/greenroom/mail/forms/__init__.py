"""Turns a form's row or a webhook's fields into a mail."""
