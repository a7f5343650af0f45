"""Where the bars of the Budget tab go. Lengths are percentages, so a chart fits any width."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from providers.money import Money
from trips.planning.budget import Budget, Category, Line, category_of
from trips.planning.daily_costs import DayCost

MOST_LABELS = 7  # of days, so that they stay apart on a phone
MOST_GRIDLINES = 4
WIDEST_COLUMN = 16


@dataclass(frozen=True)
class Piece:
    category: Category
    estimated: bool
    start: str
    length: str


@dataclass(frozen=True)
class Bar:
    category: Category
    total: Money | None  # None where nothing in it has a known cost
    pieces: Sequence[Piece]
    unknown: int


@dataclass(frozen=True)
class Column:
    cost: DayCost
    x: str
    middle: str
    pieces: Sequence[Piece]
    labelled: bool


@dataclass(frozen=True)
class DayChart:
    columns: Sequence[Column]
    width: str
    gridlines: Sequence[tuple[Money, str]]
    dearest: DayCost


def by_category(budget: Budget) -> list[Bar]:
    lines = {line.category: line for line in budget.lines}
    unknown = Counter(map(category_of, (*budget.unpriced, *budget.unconverted)))
    full = max((line.total.amount for line in budget.lines), default=Decimal(0))
    return [
        Bar(
            category,
            line.total if line else None,
            list(_stacked([line] if line else [], full)),
            unknown[category],
        )
        for category in Category
        if (line := lines.get(category)) or unknown[category]
    ]


def by_day(costs: Sequence[DayCost]) -> DayChart | None:
    dearest = max(costs, key=lambda cost: cost.total.amount, default=None)
    if dearest is None or dearest.total.amount <= 0:
        return None
    step = _round_step(dearest.total.amount / MOST_GRIDLINES)
    steps = math.ceil(dearest.total.amount / step)
    slot, every = 100 / len(costs), math.ceil(len(costs) / MOST_LABELS)
    width = min(slot * 0.74, WIDEST_COLUMN)
    return DayChart(
        columns=[
            Column(
                cost,
                x=_percent(slot * (index + 0.5) - width / 2),
                middle=_percent(slot * (index + 0.5)),
                pieces=list(_stacked(cost.lines, step * steps, upwards=True)),
                labelled=index % every == 0,
            )
            for index, cost in enumerate(costs)
        ],
        width=_percent(width),
        gridlines=[
            (Money(step * count, dearest.total.currency), _percent(100 - 100 * count / steps))
            for count in range(steps + 1)
        ],
        dearest=dearest,
    )


def _stacked(lines: Sequence[Line], full: Decimal, *, upwards: bool = False) -> Iterator[Piece]:
    reached = 0.0
    for line in lines:
        for estimated, money in ((False, line.quoted), (True, line.estimated)):
            if money.amount > 0 and full > 0:
                length = float(money.amount / full * 100)
                start = 100 - reached - length if upwards else reached
                yield Piece(line.category, estimated, _percent(start), _percent(length))
                reached += length


def _round_step(least: Decimal) -> Decimal:
    """1, 2 or 5 times a power of ten, and at least 1."""
    power = Decimal(10) ** max(0, least.adjusted())
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)


def _percent(value: float) -> str:
    return f"{value:.2f}%"
