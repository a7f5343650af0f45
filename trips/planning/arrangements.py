"""Travel and stays that the traveller has arranged themselves. The plan builds around them."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta

from providers import atlas
from providers.geo import in_zone, local_time
from providers.offers import Receipt
from providers.places import Airport, Place
from providers.queries import Mode
from providers.sources.base import offer_id
from trips.planning.brief import Need
from trips.planning.briefing import find_place
from trips.planning.compare import describe_item, moves
from trips.planning.dating import dated
from trips.planning.draft import draft
from trips.planning.edits import require_stops
from trips.planning.items import endpoint
from trips.planning.legs import is_home_leg, leg_number, leg_served
from trips.planning.needs import Search
from trips.planning.plan import Change, Item, Kind, Plan, PlanError, Stop
from trips.planning.schedule import schedule
from trips.planning.selection import around_transport, on_same_legs

LONGEST_JOURNEY = timedelta(hours=72)
_OWN = Receipt(source="traveller")


def own_transport(
    mode: Mode,
    origin: str,
    destination: str,
    day: date,
    departs: time | None,
    arrives: time | None,
    arrival_day: date | None,
) -> Item:
    """Times are local to each end. With no `arrival_day`, the first possible one is taken."""
    start, end = _terminus(origin, mode), _terminus(destination, mode)
    leaves = local_time(day, departs, start.zone) if departs else None
    lands = None
    if arrives:
        days = (
            [arrival_day]
            if arrival_day
            else [day + timedelta(days=later) for later in range(-1 if leaves else 0, 4)]
        )
        quickest = timedelta(hours=start.position.km_to(end.position) / 1200)
        landings = (local_time(option, arrives, end.zone) for option in days)
        lands = next(
            (at for at in landings if leaves is None or quickest < at - leaves <= LONGEST_JOURNEY), None
        )
        if lands is None:
            raise PlanError(
                "No journey could leave and arrive at those local times. Check them, and the days."
            )
    ends = endpoint(start), endpoint(end)
    return Item(
        id=offer_id("own", mode.value, ends[0].name, ends[1].name),
        kind=Kind.FLIGHT if mode is Mode.FLIGHT else Kind.GROUND,
        title=f"{ends[0].name} to {ends[1].name}" + ("" if mode is Mode.FLIGHT else f" by {mode}"),
        start=leaves or day,
        end=lands or arrival_day or day,
        receipt=_OWN,
        origin=ends[0],
        destination=ends[1],
        mode=mode,
    )


def add_transport(plan: Plan, item: Item, search: Search, now: datetime) -> Change:
    """It replaces whatever made the same leg. Giving the times of an estimated leg keeps its fare."""
    if item.first_day and item.first_day < now.date():
        raise PlanError("That day has already passed.")
    based = _anchored(plan, item, now.date())
    require_stops(based)
    old = on_same_legs([item], based)
    if booked := next((other for other in old if other.booked), None):
        raise PlanError(f"{booked.title} is booked, so it can't be replaced.")
    if estimate := next((o for o in old if o.kind is Kind.GROUND and o.mode is item.mode), None):
        item = _with_estimate(item, estimate)
    added = around_transport(based.without(old).with_items(item), [item], search, now)
    if len(added.stops) > 1 and item.kind is Kind.FLIGHT and is_home_leg(added, leg_number(item, added) or 0):
        added = dated(added, now.date())  # where they land or leave from may change the best order
    added = draft(added, search, now).plan
    notes = moves(plan.with_items(item), added) if plan.items else []
    if leg_number(item, added) is None:
        notes.append("It doesn't join home or any of the stops, so nothing else was changed for it.")
    return Change(added, f"Added your {describe_item(item)}", tuple(notes))


def add_stay(plan: Plan, title: str, stop: Stop) -> Change:
    stay = Item(
        id=offer_id("own", title.casefold(), stop.place.name),
        kind=Kind.STAY,
        title=title,
        start=stop.arrive,
        end=stop.depart,
        receipt=_OWN,
    )
    old = [s for s in plan.of_kind(Kind.STAY) if s.first_day and stop.arrive <= s.first_day < stop.depart]
    if booked := next((other for other in old if other.booked), None):
        raise PlanError(f"{booked.title} is booked, so it can't be replaced.")
    note = f"I don't know its price or its address, so the days start from the centre of {stop.place.name}."
    added = schedule(plan.without(old).with_items(stay), (), fill=False)
    return Change(added, f"Added your stay at {describe_item(stay)}", (note,))


def _with_estimate(item: Item, estimate: Item) -> Item:
    item = replace(item, price=estimate.price, receipt=estimate.receipt, minutes=estimate.minutes)
    zone = item.destination and item.destination.zone
    if item.starts_at and item.minutes and zone and not item.ends_at:
        return replace(item, end=in_zone(item.starts_at + timedelta(minutes=item.minutes), zone))
    return item


def _terminus(name: str, mode: Mode) -> Airport | Place:
    if mode is not Mode.FLIGHT:
        return find_place(name).place
    return atlas.airport(name) or atlas.airport_named(name) or atlas.airports_for(find_place(name).place)[0]


def _anchored(plan: Plan, item: Item, today: date) -> Plan:
    """The way out tells where home is and when the trip starts, if the brief doesn't."""
    brief = plan.brief
    towns = [stop.place.position for stop in plan.stops] or [
        wanted.place.position for wanted in brief.destinations
    ]
    if not item.origin or leg_served(item, None, towns) != 1 or (brief.origin and plan.stops):
        return plan
    home = brief.origin or find_place(item.origin.name).place
    brief = replace(brief, origin=home, start=item.first_day, arrive=None, transport=Need.ARRANGED)
    return dated(replace(plan, brief=brief.confirming("dates")), today)
