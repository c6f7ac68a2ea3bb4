"""Taking a stored mail to its route."""
