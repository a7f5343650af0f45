from dataclasses import replace
from datetime import timedelta

import pytest

from tests.trips.planning.builders import BARCELONA, day, stay, stop, trip, usd
from trips.planning.budget import Category, budget_of
from trips.planning.daily_costs import costs_by_day
from trips.planning.plan import Item, Kind
from trips.planning.settle import settle
from trips.views import charts


def staying(nights):
    last = str(day("05-10") + timedelta(nights))
    museum = Item(id="museum", kind=Kind.VISIT, title="Museum", start=day("05-10"))
    items = (stay(BARCELONA, "05-10", last, price=usd(130 * nights)), museum)
    return settle(replace(trip([stop(BARCELONA, "05-10", last)]), items=items))


def number(percent):
    return float(percent.removesuffix("%"))


@pytest.mark.parametrize("days", [2, 8, 90])
def test_columns_are_to_scale_with_few_labels(days):
    chart = charts.by_day(costs_by_day(staying(days - 1)))
    top = float(chart.gridlines[-1][0].amount)
    assert len(chart.columns) == days
    assert 2 <= sum(column.labelled for column in chart.columns) <= 7
    for column in chart.columns:
        height = sum(number(piece.length) for piece in column.pieces)
        assert height == pytest.approx(float(column.cost.total.amount) / top * 100, abs=0.05)
        assert height <= 100
        assert 0 <= number(column.x) <= 100 - number(chart.width)


def test_quoted_estimated_and_unknown_stay_apart():
    bars = {bar.category: bar for bar in charts.by_category(budget_of(staying(2)))}
    assert [piece.estimated for piece in bars[Category.STAYS].pieces] == [False]
    assert [piece.estimated for piece in bars[Category.FOOD].pieces] == [True]
    assert bars[Category.ACTIVITIES] == charts.Bar(Category.ACTIVITIES, None, [], unknown=1)
