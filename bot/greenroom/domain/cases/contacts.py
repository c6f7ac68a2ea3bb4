"""Who is blocked, trusted or known."""

import re
from collections.abc import Mapping
from enum import StrEnum

from greenroom.base.errors import UserError

_DOMAIN = r"(?:[^\W_](?:[\w-]{0,61}[^\W_])?\.)*[^\W_](?:[\w-]{0,61}[^\W_])?"
_ADDRESS = re.compile(rf"[\w.!#$%&'*+/=?^`{{|}}~-]{{1,64}}@{_DOMAIN}")
_PUBLIC_PROVIDERS = re.compile(
    r"(?:gmail|googlemail|outlook|hotmail|live|msn|yahoo|ymail|aol|icloud|me|mac|proton|protonmail|pm|gmx"
    r"|web|mail|fastmail|hey|zoho|yandex|qq|163)(?:\.com?)?\.[a-z]{2,3}"
)


class Standing(StrEnum):
    BLOCKED = "blocked"
    TRUSTED = "trusted"
    KNOWN = "known"
    """The host has written to this address, or invited its guest."""


def is_address(text: str) -> bool:
    return len(text) <= 254 and _ADDRESS.fullmatch(text) is not None


def read_pattern(text: str) -> str:
    """An address or a domain, as a person types it."""
    pattern = text.strip().lower().removeprefix("@")
    if is_address(pattern) or (len(pattern) <= 253 and "." in pattern and re.fullmatch(_DOMAIN, pattern)):
        return pattern
    raise UserError(
        f"“{text[:80]}” is not an address or a domain; write it like pr@agency.com or agency.com."
    )


def are_colleagues(one: str, other: str) -> bool:
    domain = one.rpartition("@")[2]
    return bool(domain) and domain == other.rpartition("@")[2] and not _PUBLIC_PROVIDERS.fullmatch(domain)


def check_blockable(pattern: str, own_addresses: frozenset[str]) -> None:
    if _PUBLIC_PROVIDERS.fullmatch(pattern):
        raise UserError(f"Anyone can have an address at {pattern}, so block the sender and not the domain.")
    if any(pattern in patterns_for(address) for address in own_addresses):
        raise UserError(f"{pattern} covers your own address, so block a single sender instead.")


def patterns_for(address: str) -> list[str]:
    """The address, its domain and the domains above that, most specific first."""
    labels = address.rpartition("@")[2].split(".")
    return [address, *(".".join(labels[start:]) for start in range(len(labels) - 1))]


def standing_of(address: str, standings: Mapping[str, Standing]) -> Standing | None:
    """The most specific entry wins, so a contact still gets through when their domain is blocked."""
    return next((standings[pattern] for pattern in patterns_for(address) if pattern in standings), None)
