"""Mail comes in: from files, a live mailbox or HTTP."""
