"""Reads our provider's DMARC verdict from Authentication-Results (RFC 8601)."""

import re

from greenroom.mail.reading.headers import Headers

_DMARC_FAIL = re.compile(r"(?:^|;) ?dmarc(?:/\d)? ?= ?fail\b")


def dmarc_failed(headers: Headers, trusted_authserv_id: str | None) -> bool:
    """Any fail under the provider's id counts, so a forged pass under that id cannot mask one.

    Some providers write one header for each check, which is why the topmost only supplies the id.
    """
    results = [value.lower() for value in headers.all("authentication-results")]
    if not results:
        return False
    trusted = trusted_authserv_id.strip().lower() if trusted_authserv_id else _authserv_id(results[0])
    # Comments and quotes are searched too: the sender chooses their text, and could use one to hide a fail.
    return any(_authserv_id(result) == trusted and _DMARC_FAIL.search(result) for result in results)


def _authserv_id(result: str) -> str:
    """Empty for Microsoft 365, which starts with the first result."""
    first = re.sub(r"\([^()]*+\)", " ", result).partition(";")[0].strip()
    return "" if "=" in first else first.partition(" ")[0].strip('"')
