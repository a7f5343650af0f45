"""A plan's total, shared out over its days so that they add up to it exactly."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from providers.money import Money
from trips.planning.budget import Category, Line, category_of
from trips.planning.plan import Item, Kind, Plan, days_between


@dataclass(frozen=True)
class DayCost:
    day: date
    lines: tuple[Line, ...]  # the categories that cost something that day
    quoted: Money
    estimated: Money
    unknown: tuple[Item, ...]  # with no price, or none in the plan's currency

    @property
    def total(self) -> Money:
        return self.quoted + self.estimated


def costs_by_day(plan: Plan) -> list[DayCost]:
    """Empty for a plan with no dates."""
    days, zero = plan.days, Money.of(0, plan.currency)
    shares: dict[tuple[date, Category, bool], Money] = defaultdict(lambda: zero)
    unknown: dict[date, list[Item]] = defaultdict(list)
    for item in plan.items if days else ():
        over = _days_of(item, plan) or days
        if cost := item.price and plan.convert(item.price):
            for day, share in zip(over, cost.split(len(over)), strict=True):
                shares[day, category_of(item), item.receipt.estimated] += share
        else:
            for day in dict.fromkeys(over):
                unknown[day].append(item)

    def cost_on(day: date) -> DayCost:
        each = (Line(kind, shares[day, kind, False], shares[day, kind, True]) for kind in Category)
        lines = tuple(line for line in each if line.quoted.amount or line.estimated.amount)
        quoted = Money.sum((line.quoted for line in lines), plan.currency)
        estimated = Money.sum((line.estimated for line in lines), plan.currency)
        return DayCost(day, lines, quoted, estimated, tuple(unknown[day]))

    return [cost_on(day) for day in days]


def _days_of(item: Item, plan: Plan) -> Sequence[date]:
    """The days that take equal shares of its price. One may be named twice."""
    if item.allowance:
        # Half on each side of a night, so that the days of arriving and leaving make one between them.
        stays = [days_between(stop.arrive, stop.depart) for stop in plan.stops]
        return [day for stay in stays for day in (*stay[:-1], *stay[1:])]
    first = item.first_day or item.last_day
    if first is None:
        return ()
    if item.kind is Kind.STAY:
        return days_between(first, item.last_day or first)[:-1] or [first]
    if item.kind is Kind.FLIGHT and item.offer and item.price:
        ticket = [one for one in plan.of_kind(Kind.FLIGHT) if one.offer and one.offer.id == item.offer.id]
        return [one.first_day or first for one in ticket]
    return [first]
