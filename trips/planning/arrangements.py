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
from trips.planning.commitments import displaced, replacing
from trips.planning.compare import describe_item, moves
from trips.planning.dating import dated
from trips.planning.draft import draft
from trips.planning.edits import require_stops
from trips.planning.items import endpoint
from trips.planning.legs import is_home_leg, leg_number, leg_served
from trips.planning.needs import Search
from trips.planning.plan import Change, Item, Kind, Plan, PlanError, Stop
from trips.planning.schedule import schedule
from trips.planning.selection import around_transport

LONGEST_JOURNEY = timedelta(hours=72)
LONGEST_CONNECTION = timedelta(hours=24)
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
    plan, item = _joined(plan, item)
    based = _anchored(plan, item, now.date())
    require_stops(based)
    summary = f"Added your {describe_item(item)}"
    number = leg_number(item, based)
    if number is None:
        note = "It doesn't join home or any of the stops. If it has a connection, add that too."
        return Change(based.with_items(item), summary, (note,))
    same_way = (old for old in displaced(based, [item]) if old.kind is Kind.GROUND and old.mode is item.mode)
    if estimate := next((old for old in same_way if old.offer), None):
        item = _timed(estimate, item)
    added = around_transport(replacing(based, [item]), [item], search, now)
    if len(added.stops) > 1 and item.kind is Kind.FLIGHT and is_home_leg(added, number):
        added = dated(added, now.date())  # where they land or leave from may change the best order
    added = draft(added, search, now).plan
    return Change(added, summary, tuple(moves(plan.with_items(item), added) if plan.items else ()))


def add_stay(plan: Plan, title: str, stop: Stop) -> Change:
    stay = Item(
        id=offer_id("own", title.casefold(), stop.place.name),
        kind=Kind.STAY,
        title=title,
        start=stop.arrive,
        end=stop.depart,
        receipt=_OWN,
    )
    note = f"I don't know its price or its address, so the days start from the centre of {stop.place.name}."
    added = schedule(replacing(plan, [stay]), (), fill=False)
    return Change(added, f"Added your stay at {describe_item(stay)}", (note,))


def _timed(estimate: Item, given: Item) -> Item:
    """The estimated leg, with its fare, pinned to the traveller's own times."""
    end, zone = given.end, estimate.destination and estimate.destination.zone
    if given.starts_at and estimate.minutes and zone and not given.ends_at:
        end = in_zone(given.starts_at + timedelta(minutes=estimate.minutes), zone)
    return replace(estimate, start=given.start, end=end, pinned=True)


def _joined(plan: Plan, item: Item) -> tuple[Plan, Item]:
    """A flight that connects with one of their own becomes one journey with it."""
    for other in plan.of_kind(Kind.FLIGHT) if item.kind is Kind.FLIGHT else ():
        for first, second in ((other, item), (item, other)):
            if not (first.origin and second.destination and first.ends_at and second.starts_at):
                continue
            connects = first.destination == second.origin and first.origin != second.destination
            on_the_way = leg_number(other, plan) is None and other.offer is None and not other.is_fixed
            if (
                connects
                and on_the_way
                and timedelta() < second.starts_at - first.ends_at < LONGEST_CONNECTION
            ):
                title = f"{first.origin.name} to {second.destination.name}"
                via = f"Via {second.origin.name}." if second.origin else ""
                whole = replace(first, title=title, end=second.end, destination=second.destination, note=via)
                return plan.without([other]), whole
    return plan, item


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
