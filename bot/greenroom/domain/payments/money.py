"""Amounts as Stripe counts them, in a currency's smallest unit, and as people write them."""

import re
from decimal import Decimal

# From docs.stripe.com/currencies, which departs from ISO 4217. HUF and TWD are whole only in payouts.
_ZERO_DECIMAL = frozenset("bif clp djf gnf jpy kmf krw mga pyg rwf vnd vuv xaf xof xpf".split())
_THREE_DECIMAL = frozenset("bhd jod kwd omr tnd".split())
# These have lost their decimals, but Stripe still counts them in hundredths.
_WHOLE_IN_HUNDREDTHS = frozenset({"isk", "ugx"})

_SYMBOLS = {
    "usd": "$",
    "eur": "€",
    "gbp": "£",
    "jpy": "¥",
    "inr": "₹",
    "krw": "₩",
    "aud": "A$",
    "cad": "CA$",
    "nzd": "NZ$",
    "brl": "R$",
}


def in_major_units(amount: int, currency: str) -> Decimal:
    return Decimal(amount).scaleb(-_decimals(currency.lower()))


def spell(amount: int, currency: str) -> str:
    """Such as $120.00, ¥1,200 or KWD 1.500."""
    return spell_major(in_major_units(amount, currency), currency)


def spell_major(amount: Decimal, currency: str) -> str:
    code = currency.lower()
    places = 0 if code in _WHOLE_IN_HUNDREDTHS and amount % 1 == 0 else _decimals(code)
    return f"{_SYMBOLS.get(code, code.upper() + ' ')}{amount:,.{places}f}"


def read_limits(text: str) -> dict[str, Decimal]:
    """Such as "200 EUR, 30000 JPY". A number alone is in US dollars. Raises ValueError."""
    limits = {}
    for part in text.lower().split(","):
        found = re.fullmatch(r"([a-z]{3})? *([0-9]+(?:\.[0-9]+)?) *([a-z]{3})?", part.strip())
        # The last test catches "1,000 USD".
        if not found or (found[1] and found[3]) or ("," in text and not (found[1] or found[3])):
            raise ValueError("write an amount for each currency, such as 200 EUR or 200 USD, 30000 JPY")
        limits[found[1] or found[3] or "usd"] = Decimal(found[2])
    return limits


def _decimals(code: str) -> int:
    return 0 if code in _ZERO_DECIMAL else 3 if code in _THREE_DECIMAL else 2
