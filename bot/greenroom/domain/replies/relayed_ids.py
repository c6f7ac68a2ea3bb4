"""The Message-ID that a provider gives a reply in place of ours. Answers and bounces refer to that one."""

import re

_IN_BRACKETS = re.compile(r"<[!-;=?-~]{1,400}@[!-;=?-~]{1,255}>")
_AMAZONS = re.compile(r"Ok ([0-9a-f-]{30,100})")
_AMAZONS_HOST = re.compile(r"@[\w.-]+\.amazonses\.com>$")


def id_in_acceptance(answer: str) -> str | None:
    """From the server's last words on a mail. Outlook gives the whole id, and Amazon SES what precedes the @."""
    if amazons := _AMAZONS.fullmatch(answer.strip()):
        return f"<{amazons[1]}@amazonses.com>"
    found = _IN_BRACKETS.search(answer)
    return comparable(found[0]) if found else None


def comparable(message_id: str) -> str:
    """Without the region's host that Amazon SES adds."""
    return _AMAZONS_HOST.sub("@amazonses.com>", message_id)
