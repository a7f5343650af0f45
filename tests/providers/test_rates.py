from datetime import date
from decimal import Decimal

from providers.money import Money
from providers.rates import CURRENCIES, Rate, Rates

DAY = date(2027, 1, 4)
KEPT = Rates((Rate("JPY", Decimal(150), DAY, "test"), Rate("USD", Decimal("1.2"), DAY, "test")))


def test_converts_by_way_of_the_euro():
    assert KEPT.convert(Money.of(50_000, "JPY"), "USD") == Money.of(400, "USD")


def test_rounds_to_the_new_currencys_minor_unit():
    assert str(KEPT.convert(Money.of("15.01", "EUR"), "JPY").amount) == "2252"


def test_a_missing_rate_is_unknown_not_zero():
    assert Rates().convert(Money.of(100, "MNT"), "USD") is None
    assert Rates().convert(Money.of(100, "USD"), "MNT") is None


def test_the_same_currency_and_nothing_need_no_rate():
    assert Rates().convert(Money.of(100, "MNT"), "MNT") == Money.of(100, "MNT")
    assert Rates().convert(Money.of(0, "MNT"), "USD") == Money.of(0, "USD")


def test_kept_rates_stay_put_while_others_are_added():
    rates = KEPT.keeping(["JPY", "GBP", "MNT", "JPY"])
    assert rates.kept == (Rates().rate("GBP"), Rate("JPY", Decimal(150), DAY, "test"))


def test_every_bundled_rate_is_usable_and_says_where_it_is_from():
    for currency in CURRENCIES:
        assert Rates().convert(Money.of(100, "EUR"), currency).amount > 0
        assert Rates().rate(currency).source
