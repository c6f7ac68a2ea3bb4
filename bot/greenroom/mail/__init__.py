"""Reading mail, and talking to mail servers."""
