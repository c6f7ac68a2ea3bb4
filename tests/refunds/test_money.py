import pytest
from hypothesis import given
from hypothesis import strategies as st

from greenroom.domain.payments.money import spell


@pytest.mark.parametrize(
    ("amount", "currency", "spelled"),
    [
        (12000, "usd", "$120.00"),
        (5, "EUR", "€0.05"),
        (1200, "jpy", "¥1,200"),
        (1200, "mga", "MGA 1,200"),
        (1500, "kwd", "KWD 1.500"),
        (500, "isk", "ISK 5"),
        (500, "ugx", "UGX 5"),
        (1045, "huf", "HUF 10.45"),
        (80045, "twd", "TWD 800.45"),
        (123456789, "cad", "CA$1,234,567.89"),
    ],
)
def test_an_amount_is_spelled_in_its_currencys_own_units(amount, currency, spelled):
    assert spell(amount, currency) == spelled


@given(st.integers(0, 10**12), st.sampled_from(["usd", "jpy", "kwd", "chf"]))
def test_spelling_loses_no_digit(amount, currency):
    assert int("".join(filter(str.isdigit, spell(amount, currency)))) == amount
