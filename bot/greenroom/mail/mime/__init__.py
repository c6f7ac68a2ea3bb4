"""Takes a mail apart: its headers, addresses, parts and text."""
