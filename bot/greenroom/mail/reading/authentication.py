"""Reads our provider's DMARC verdict from Authentication-Results (RFC 8601)."""

import re

from greenroom.mail.mime.headers import Headers

_DMARC_FAIL = re.compile(r"(?:^|;) ?dmarc(?:/\d)? ?= ?fail\b")


def dmarc_failed(headers: Headers, trusted_authserv_id: str | None) -> bool:
    """Any fail under the provider's id counts, so a forged pass under that id cannot mask one.

    Some providers write one header for each check, which is why the topmost only supplies the id. iCloud
    also gives each check a host of its own, so ids are compared by their domain.
    """
    results = [value.lower() for value in headers.all("authentication-results")]
    if not results:
        return False
    topmost = _authserv_id(results[0])
    trusted = {_domain((trusted_authserv_id or topmost).strip().lower())}
    if not topmost:
        trusted.add("")
    # Comments and quotes are searched too: the sender chooses their text, and could use one to hide a fail.
    return any(_domain(_authserv_id(each)) in trusted and _DMARC_FAIL.search(each) for each in results)


def _domain(authserv_id: str) -> str:
    """Too wide under a suffix such as co.uk, which at worst sends a mail to a person."""
    return ".".join(authserv_id.split(".")[-2:])


def _authserv_id(result: str) -> str:
    """Empty for Microsoft 365, which starts with the first result."""
    first = re.sub(r"\([^()]*+\)", " ", result).partition(";")[0].strip()
    return "" if "=" in first else first.partition(" ")[0].strip('"')
