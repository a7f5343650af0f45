from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from providers.money import Money
from providers.offers import Receipt
from tests.trips.planning.builders import BARCELONA, day, segment, stay, stop, ticket, trip, usd
from trips.planning.budget import Category, budget_of
from trips.planning.daily_costs import costs_by_day
from trips.planning.plan import Allowance, Item, Kind, Stop
from trips.planning.settle import allowances

FIRST = day("05-10")
WEEKEND = [stop(BARCELONA, "05-10", "05-12")]
dates = st.integers(-2, 90).map(lambda offset: FIRST + timedelta(offset))
prices = st.builds(
    lambda cents, currency: Money(Decimal(cents) / 100, currency),
    st.integers(0, 10**7),
    st.sampled_from(["USD", "JPY", "JOD", "EUR", "XOF"]),
)
items = st.builds(
    Item,
    id=st.uuids().map(str),
    kind=st.sampled_from(Kind),
    title=st.just("Something"),
    start=st.none() | dates,
    end=st.none() | dates,
    price=st.none() | prices,
    receipt=st.builds(Receipt, source=st.just("test"), estimated=st.booleans()),
    allowance=st.none() | st.sampled_from(Allowance),
)


def totals(plan):
    return [cost.total.amount for cost in costs_by_day(plan)]


@given(st.lists(items, max_size=8), st.integers(0, 89), st.sampled_from(["USD", "JPY", "JOD"]))
def test_the_days_add_up_exactly_to_every_line_of_the_budget(some, nights, currency):
    where = Stop(place=BARCELONA, arrive=FIRST, depart=FIRST + timedelta(nights))
    plan = replace(trip([where]), items=tuple(some), home_currency=currency)
    budget, days = budget_of(plan), costs_by_day(plan)
    assert tuple(cost.day for cost in days) == plan.days
    assert Money.sum((cost.total for cost in days), currency) == budget.total
    for line in budget.lines:
        shares = [share for cost in days for share in cost.lines if share.category is line.category]
        assert Money.sum((share.quoted for share in shares), currency) == line.quoted
        assert Money.sum((share.estimated for share in shares), currency) == line.estimated
    assert {item for cost in days for item in cost.unknown} == {*budget.unpriced, *budget.unconverted}


def test_a_stay_is_spread_over_its_nights():
    plan = replace(trip(WEEKEND), items=(stay(BARCELONA, "05-10", "05-12", price=usd("163.21")),))
    assert totals(plan) == [Decimal("81.61"), Decimal("81.60"), 0]


def test_the_first_and_last_days_have_half_an_allowance():
    plan = trip(WEEKEND, food_per_day=usd(30), local_transport_per_day=usd(0))
    plan = replace(plan, items=tuple(allowances(plan)))
    assert totals(plan) == [30, 60, 30]
    assert [line.category for line in costs_by_day(plan)[0].lines] == [Category.FOOD]


def test_a_return_fare_is_shared_between_its_flights():
    out, back = (
        segment("LHR", "BCN", "05-10 09:00", "05-10 12:00"),
        segment("BCN", "LHR", "05-12 18:00", "05-12 19:00"),
    )
    assert totals(replace(trip(WEEKEND), items=ticket([out], [back]))) == [500, 0, 500]


def test_a_plan_with_no_dates_has_no_days():
    item = Item(id="a", kind=Kind.OTHER, title="Insurance", price=usd(40))
    assert costs_by_day(replace(trip([]), items=(item,))) == []
