from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from providers.money import Money, parse_amount


@pytest.mark.parametrize(
    ("amount", "currency", "kept"),
    [("1500", "JPY", "1500"), ("1500.5", "JPY", "1501"), ("1.234", "JOD", "1.234"), ("2.005", "USD", "2.01")],
)
def test_rounds_to_the_currencys_own_minor_unit(amount, currency, kept):
    assert str(Money.of(amount, currency).amount) == kept


@pytest.mark.parametrize(
    ("amount", "currency", "locale", "shown"),
    [
        ("4000", "USD", "en_US", "$4,000"),
        ("12.5", "USD", "en_US", "$12.50"),
        ("1500", "JPY", "en_US", "¥1,500"),
        ("1.234", "JOD", "en_US", "JOD1.234"),
        ("1150.32", "EUR", "de_DE", "1.150,32\xa0€"),
        ("-0.001", "USD", "en_US", "$0"),
    ],
)
def test_is_written_as_a_person_would(amount, currency, locale, shown):
    assert Money.of(amount, currency).format(locale) == shown


@pytest.mark.parametrize(
    ("text", "currency", "amount"),
    [
        ("1.150,32", "EUR", "1150.32"),
        ("12,50", "EUR", "12.50"),
        ("1,150.32", "USD", "1150.32"),
        ("1 150,32", "EUR", "1150.32"),
        ("1'150.32", "CHF", "1150.32"),
        ("4.000", "EUR", "4000"),
        ("1,50,000", "INR", "150000"),
        ("1.234", "JOD", "1.234"),
    ],
)
def test_reads_typed_amounts(text, currency, amount):
    assert parse_amount(text, currency) == Money.of(amount, currency)


@pytest.mark.parametrize("text", ["", "lots", "-5", "1e9", "NaN", "1,2,3", "1.2.3", "1" + " " * 40 + "000"])
def test_refuses_what_is_not_an_amount(text):
    with pytest.raises(ValueError, match="is not an amount"):
        parse_amount(text, "USD")


def test_refuses_an_absurd_amount():
    with pytest.raises(ValueError, match="too large"):
        parse_amount("9" * 15, "USD")


@pytest.mark.parametrize("amount", ["NaN", "Infinity", "1e30"])
def test_holds_only_usable_numbers(amount):
    with pytest.raises(ValueError, match="not a usable number"):
        Money.of(amount, "USD")


def test_names_an_unknown_currency():
    with pytest.raises(ValueError, match="'ABC' is not a currency code"):
        Money.of(1, "ABC")


def test_currencies_are_never_combined_as_they_are():
    hotel, total = Money.of(50_000, "JPY"), Money.of(900, "USD")
    with pytest.raises(ValueError, match="Convert JPY"):
        Money.sum([total, hotel], "USD")
    with pytest.raises(ValueError, match="Convert JPY"):
        min(hotel, total)


def test_arithmetic_is_exact():
    assert Money.of("0.10", "USD") * 3 - Money.of("0.30", "USD") == Money.of(0, "USD")


@pytest.mark.parametrize(
    ("amount", "currency", "shares"), [("163.21", "USD", ["81.61", "81.60"]), (1000, "JPY", [334, 333, 333])]
)
def test_splits_into_near_equal_shares(amount, currency, shares):
    assert Money.of(amount, currency).split(len(shares)) == tuple(Money.of(one, currency) for one in shares)


@given(st.integers(-(10**9), 10**9), st.sampled_from(["USD", "JPY", "JOD"]), st.integers(1, 20))
def test_shares_always_add_up(thousandths, currency, ways):
    whole = Money(Decimal(thousandths) / 1000, currency)
    assert Money.sum(whole.split(ways), currency) == whole


@pytest.mark.parametrize(("amount", "rough"), [("3647.20", 3600), ("95.50", 96), ("4.40", 4)])
def test_rough_figures_keep_two_digits_and_no_cents(amount, rough):
    assert Money.of(amount, "USD").rounded() == Money.of(rough, "USD")
