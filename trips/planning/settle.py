"""What follows from the rest of a plan, and so is worked out again after every change."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, time
from decimal import Decimal

from providers.atlas.costs import price_level
from providers.money import Money
from providers.offers import Experience, Receipt
from providers.places import Place
from trips.planning import words
from trips.planning.brief import Comfort
from trips.planning.plan import Allowance, Item, Kind, Plan

# US dollars for one person and one day, in a typical Western European city.
_TYPICAL_DAY = {
    Allowance.FOOD: {Comfort.BUDGET: 25, Comfort.STANDARD: 45, Comfort.UPSCALE: 75, Comfort.LUXURY: 130},
    Allowance.LOCAL_TRANSPORT: {
        Comfort.BUDGET: 6,
        Comfort.STANDARD: 8,
        Comfort.UPSCALE: 15,
        Comfort.LUXURY: 35,
    },
}


def settle(plan: Plan) -> Plan:
    """Tickets for the party as it now is, allowances for the days as they now are, order, and rates."""
    items = [_for_party(item, plan) for item in plan.items if not item.allowance]
    if items:  # alone, allowances would pass for the cost of a trip
        items += allowances(plan)
    ideas = tuple(_for_party(idea, plan) for idea in plan.ideas)
    currencies = {plan.currency, *(item.price.currency for item in items if item.price)}
    return replace(plan, items=in_order(items), ideas=ideas, rates=plan.rates.keeping(currencies))


def daily_allowance(plan: Plan, allowance: Allowance) -> Money:
    """For one person: as the traveller set it, or else typical of the stops."""
    stated = plan.brief.food_per_day if allowance is Allowance.FOOD else plan.brief.local_transport_per_day
    if stated:
        return stated
    levels = [
        price_level(stop.place) if isinstance(stop.place, Place) else Decimal(1)
        for stop in plan.stops
        for _ in range(max(1, stop.nights))
    ] or [Decimal(1)]
    typical = Money(
        _TYPICAL_DAY[allowance][plan.brief.comfort] * sum(levels, Decimal(0)) / len(levels), "USD"
    )
    return (plan.convert(typical) or typical).rounded()


def in_order(items: list[Item]) -> tuple[Item, ...]:
    """The one order of every view and export: by time, with whatever has no time where it would happen."""
    moments = {item.id: _moment(item, items) for item in items}
    return tuple(sorted(items, key=lambda item: (moments[item.id], item.id)))


def _moment(item: Item, items: list[Item]) -> tuple[date, datetime, int]:
    if item.first_day is None:
        return date.max, datetime.max.replace(tzinfo=UTC), 0
    day = item.first_day
    if item.starts_at:
        return day, item.starts_at, 0
    timed = [other for other in items if other.starts_at and other.first_day == day]
    if item.transfer and item.destination:
        for flight in timed:
            if flight.starts_at and flight.origin and flight.origin.name == item.destination.name:
                return day, flight.starts_at, -1
    arrivals = [other.starts_at for other in timed if other.is_transport and other.starts_at]
    dawn = datetime.combine(date.min.replace(year=2), time(), UTC)
    if item.kind is Kind.STAY or item.transfer:
        return day, max(arrivals, default=dawn), 2 if item.kind is Kind.STAY else 1
    is_last_leg = not any(other.kind is Kind.STAY and (other.last_day or day) > day for other in items)
    has_begun = any(other.first_day and other.first_day < day for other in items)
    if item.is_transport and not (is_last_leg and has_begun):
        return day, dawn, 0
    return day, datetime.max.replace(tzinfo=UTC), int(item.is_transport)


def _for_party(item: Item, plan: Plan) -> Item:
    if isinstance(item.offer, Experience) and item.offer.price and not item.booked:
        return replace(item, price=item.offer.price * plan.brief.party.size)
    return item


def allowances(plan: Plan) -> Iterator[Item]:
    if not plan.stops:
        return
    # The days of arriving and leaving make one day between them.
    days = max(1, sum(stop.nights for stop in plan.stops))
    people = plan.brief.party.size
    for allowance in Allowance:
        daily = daily_allowance(plan, allowance)
        yield Item(
            id=f"allowance-{allowance}",
            kind=Kind.OTHER,
            title=f"{words.label(allowance).capitalize()} allowance",
            price=daily * (people * days),
            receipt=Receipt(source="allowance", estimated=True),
            note=f"{daily} a day for {words.count(people, 'person', 'people')}, {words.count(days, 'day')}",
            allowance=allowance,
        )
