"""What follows from the rest of a plan, and so is worked out again after every change."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, time
from decimal import Decimal

from providers.atlas.costs import price_level
from providers.geo import local_time
from providers.money import Money
from providers.offers import Experience, Receipt
from providers.places import Place
from trips.planning import words
from trips.planning.brief import Comfort
from trips.planning.items import ticket_price
from trips.planning.legs import first_night, leg_number
from trips.planning.plan import Allowance, Item, Kind, Plan
from trips.planning.prices import with_stated_price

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
    items.sort(key=lambda item: (_moment(item, plan), item.id))
    return replace(plan, items=tuple(items), ideas=ideas, rates=plan.rates.keeping(currencies))


def in_order(plan: Plan) -> Plan:
    """The order that `settle` gives, for a plan that must otherwise stay as its file has it."""
    return replace(plan, items=tuple(sorted(plan.items, key=lambda item: _moment(item, plan))))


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


def _moment(item: Item, plan: Plan) -> tuple[datetime, int]:
    """For the one order of every view and export. Whatever has no time goes where it would happen."""
    if item.starts_at:
        return item.starts_at, 0
    if (day := item.first_day) is None:
        return datetime.max.replace(tzinfo=UTC), 0
    if item.transfer or item.kind is Kind.STAY:
        for leg in plan.items:
            if leg.is_transport and not leg.transfer and (step := _step_beside(item, leg, plan)):
                return _moment(leg, plan)[0], step
    stop = plan.stop_on(day)
    zone = (item.origin.zone if item.origin else stop and stop.place.zone) or "UTC"
    is_early = item.kind is Kind.STAY or (item.is_transport and not _goes_home(item, plan))
    return local_time(day, time.min if is_early else time.max, zone), int(item.is_transport != is_early)


def _step_beside(item: Item, leg: Item, plan: Plan) -> int:
    """Where a transfer or a check-in stands against a leg: just before it, just after, or (0) unrelated."""
    if item.kind is Kind.STAY:
        return 2 if first_night(leg) == item.first_day and not _goes_home(leg, plan) else 0
    if item.destination == leg.origin and item.first_day == leg.first_day:
        return -1
    return 1 if item.origin == leg.destination and item.first_day == leg.last_day else 0


def _goes_home(leg: Item, plan: Plan) -> bool:
    return leg_number(leg, plan) == len(plan.stops) + 1


def _for_party(item: Item, plan: Plan) -> Item:
    if isinstance(item.offer, Experience) and not item.booked:
        item = replace(item, price=ticket_price(item, item.offer, plan))
    return with_stated_price(item, plan)


def allowances(plan: Plan) -> Iterator[Item]:
    if not plan.stops:
        return
    # The days of arriving and leaving make one day between them.
    days = max(1, sum(stop.nights for stop in plan.stops))
    people = plan.brief.party.size
    for allowance in Allowance:
        daily = daily_allowance(plan, allowance)
        if not daily.amount:
            continue  # a zero would pass for a known cost
        yield Item(
            id=f"allowance-{allowance}",
            kind=Kind.OTHER,
            title=f"{words.label(allowance).capitalize()} allowance",
            price=daily * (people * days),
            receipt=Receipt(source="allowance", estimated=True),
            note=f"{daily} a day for {words.count(people, 'person', 'people')}, {words.count(days, 'day')}",
            allowance=allowance,
        )
