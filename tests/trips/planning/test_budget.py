from dataclasses import replace
from decimal import Decimal

from providers.money import Money
from providers.offers import Receipt
from providers.rates import Rate, Rates
from tests.trips.planning.builders import (
    NOW,
    barcelona_week,
    trip,
    usd,
)
from tests.trips.planning.checks.reading import found, said
from trips.planning.budget import budget_of
from trips.planning.plan import Item, Kind


def costing(*prices, budget=None, **receipt):
    items = (
        Item(
            id=str(n),
            kind=Kind.OTHER,
            title=f"Thing {n}",
            price=price,
            receipt=Receipt(source="test", **receipt),
        )
        for n, price in enumerate(prices)
    )
    return trip([], *items, budget=budget)


def test_a_foreign_price_is_converted_at_the_trips_own_rate():
    rates = Rates(
        tuple(Rate(code, Decimal(rate), NOW.date(), "test") for code, rate in (("JPY", 200), ("USD", 2)))
    )
    assert budget_of(replace(costing(Money.of(50_000, "JPY")), rates=rates)).total == usd(500)


def test_a_price_with_no_rate_is_left_out_with_a_notice():
    plan = costing(usd(10), Money.of(5000, "MNT"))
    assert budget_of(plan).total == usd(10)
    assert "isn't in the total" in said(plan, "over_budget")


def test_an_item_keeps_its_price_when_the_trips_currency_changes():
    plan = costing(Money.of(15, "EUR"), budget=Money.of(300_000, "JPY"))
    assert budget_of(plan).total == plan.rates.convert(Money.of(15, "EUR"), "JPY")
    assert budget_of(plan).total.currency == "JPY"


def test_every_price_unknown_is_not_within_budget():
    plan = costing(None, None, budget=usd(100))
    assert "unknown" in budget_of(plan).verdict
    assert found(plan) == ["over_budget unchecked"]


def test_a_removed_stay_leaves_the_total():
    plan = barcelona_week()
    assert budget_of(plan).total == usd(1700)
    assert budget_of(plan.without(plan.of_kind(Kind.STAY))).total == usd(1000)


def test_over_budget_on_sample_prices_is_worded_as_rough():
    plan = costing(usd("4612.40"), budget=usd(4000), synthetic=True)
    assert said(plan, "over_budget") == "About $4,610 on sample prices, roughly $610 over your $4,000 budget."


def test_spending_the_whole_budget_is_not_over_it():
    assert found(costing(usd(100), budget=usd(100))) == []


def test_rounding_never_moves_a_total_across_the_budget():
    verdict = budget_of(costing(usd(3996), budget=usd(3998), estimated=True)).verdict
    assert verdict == "About $3,996, roughly $2 under your $3,998 budget."
