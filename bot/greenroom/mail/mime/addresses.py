"""Finds addresses in headers and in text, and accepts only those that are safe to write to."""

import html
import re
from collections.abc import Collection
from dataclasses import dataclass
from email.utils import parseaddr

from greenroom.base.saved_text import one_line
from greenroom.mail.limits import MAX_NAME_CHARS

# Narrower than RFC 5322: no quoted local parts, and none of the % ! | that some servers treat as routing.
_SAFE = re.compile(
    r"[a-z0-9_+][a-z0-9_+'=&#$*/?^{}~-]*(?:\.[a-z0-9_+'=&#$*/?^{}~-]*)*"
    r"@(?:[a-z0-9](?:[a-z0-9_-]*[a-z0-9])?\.)*[a-z0-9](?:[a-z0-9-]*[a-z0-9])?"
)
IN_TEXT = re.compile(r"(?<![\w.+'=&%!|-])[\w.+'=&%!|-]{1,64}+@[\w-]{1,63}+(?:\.[\w-]{1,63}+){1,8}")
_NO_REPLY = re.compile(
    r"(?:^|[._+-])(?:no[._-]?reply|do[._-]?not[._-]?(?:reply|respond)|dont[._-]?reply|ne[._-]?pas[._-]?repondre)"
)


@dataclass(frozen=True)
class Mailbox:
    address: str = ""
    name: str = ""


def safe_address(candidate: str) -> str:
    """The address in lower case, or "" unless it is exactly one address that can go in a header."""
    local, _, domain = candidate.strip().lower().rpartition("@")
    if len(local) > 64 or len(domain) > 189:
        return ""
    if not domain.isascii():
        try:
            domain = domain.encode("idna").decode()
        except UnicodeError:
            return ""
    address = f"{local}@{domain.removesuffix('.')}"
    return address if _SAFE.fullmatch(address) else ""


def tidy_name(name: str) -> str:
    name = html.unescape(re.sub(r"</?(?:b|i|strong|em|span|br) ?/?>", "", name[:1000]))
    name = one_line(name).strip(" \"'«»“”„,;:*")[:MAX_NAME_CHARS].rstrip(" \"'»”*<[(")
    return "" if IN_TEXT.fullmatch(name) else name


def has_address(text: str) -> bool:
    return IN_TEXT.search(text) is not None


def mailbox_in_text(text: str) -> Mailbox:
    """Reads what clients print: `Name <a@b>`, `Name [mailto:a@b]`, `a@b (Name)` or a bare name."""
    text = text[:1000]
    matches = list(IN_TEXT.finditer(text))
    if not matches:
        return Mailbox(name=tidy_name(text))
    # A display name can itself look like an address; the one in brackets is where mail goes.
    bracketed = [match for match in matches if text[: match.start()].rstrip().endswith("<")]
    match = (bracketed or matches)[0]
    before = re.sub(r"(?i)mailto:\s*$", "", text[: matches[0].start()])
    name = tidy_name(before) or parseaddr(text)[0]
    return Mailbox(safe_address(match.group().strip("'")), tidy_name(name))


def is_no_reply(address: str) -> bool:
    return _NO_REPLY.search(address.partition("@")[0]) is not None


def is_own(address: str, own_addresses: Collection[str]) -> bool:
    """`show+guests@example.org` is the same mailbox as `show@example.org`."""
    local, _, domain = address.partition("@")
    return address in own_addresses or f"{local.partition('+')[0]}@{domain}" in own_addresses
