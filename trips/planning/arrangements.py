"""Travel that the traveller has arranged themselves. The plan builds around it."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta

from providers import atlas
from providers.geo import in_zone, local_time
from providers.money import Money
from providers.queries import Mode
from providers.sources.base import offer_id
from trips.planning import words
from trips.planning.brief import Need
from trips.planning.briefing import find_place
from trips.planning.commitments import displaced, own_replaced, replacing
from trips.planning.compare import describe_item, moves
from trips.planning.dating import dated
from trips.planning.draft import draft
from trips.planning.edits import require_stops
from trips.planning.items import endpoint
from trips.planning.legs import is_home_leg, leg_number, leg_served
from trips.planning.needs import Search
from trips.planning.plan import Change, Endpoint, Item, Kind, Plan, PlanError
from trips.planning.prices import OWN, reprice
from trips.planning.selection import around_transport
from trips.planning.transfers import last_night_by_the_airport

YEARS = range(2000, 2200)
LONGEST_JOURNEY = timedelta(hours=72)
LONGEST_CONNECTION = timedelta(hours=24)


def own_transport(
    mode: Mode,
    origin: str | Endpoint,
    destination: str | Endpoint,
    day: date | None,
    departs: time | None,
    arrives: time | None,
    arrival_day: date | None,
) -> Item:
    """Times are local to each end. Where one of the days is missing, the nearest possible one is taken."""
    if not (known_day := day or arrival_day):
        raise PlanError("Say on which day that journey leaves or arrives.")
    if not all(each.year in YEARS for each in (known_day, arrival_day or known_day)):
        raise PlanError("That day is too far from today. Check its year.")
    start, end = _terminus(origin, mode), _terminus(destination, mode)
    if not (start.zone and start.position and end.zone and end.position):
        raise PlanError("I don't know where that journey starts or ends. Name the nearest town or airport.")
    if start == end:
        raise PlanError("The journey starts and ends in the same place.")
    quickest = timedelta(hours=start.position.km_to(end.position) / 1200)
    if day is None:
        latest = in_zone(local_time(known_day, arrives or time(23, 59), end.zone) - quickest, start.zone)
        day = latest.date() - timedelta(days=bool(departs and departs > latest.time()))
    leaves = local_time(day, departs, start.zone) if departs else None
    lands = None
    if arrives:
        days = (
            [arrival_day]
            if arrival_day
            else [day + timedelta(days=later) for later in range(-1 if leaves else 0, 4)]
        )
        landings = (local_time(option, arrives, end.zone) for option in days)
        lands = next(
            (at for at in landings if leaves is None or quickest < at - leaves <= LONGEST_JOURNEY), None
        )
        if lands is None:
            raise PlanError(
                "No journey could leave and arrive at those local times. Check them, and the days."
            )
    if arrival_day and not -1 <= (arrival_day - day).days <= 4:
        raise PlanError("No journey could leave and arrive on those days. Check them.")
    return Item(
        id=offer_id("own", mode.value, start.name, end.name),
        kind=Kind.FLIGHT if mode is Mode.FLIGHT else Kind.GROUND,
        title=f"{start.name} to {end.name}" + ("" if mode is Mode.FLIGHT else f" by {mode}"),
        start=leaves or day,
        end=lands or arrival_day or day,
        receipt=OWN,
        origin=start,
        destination=end,
        mode=mode,
    )


def return_ticket(out: Item, back: Item) -> tuple[Item, Item]:
    """One fare and one reference, taken from the way out."""
    too_soon = out.ends_at and back.starts_at and back.starts_at <= out.ends_at
    if too_soon or (out.first_day and back.first_day and back.first_day < out.first_day):
        raise PlanError("That would put the return before the departure.")
    if out.id == back.id:
        raise PlanError("The return goes the same way as the journey out. Swap its ends.")
    included = out.price * 0 if out.price else None
    back = replace(back, ticket=out.id, journey=1, price=included, reference=out.reference)
    return replace(out, ticket=out.id), back


def add_transport(plan: Plan, item: Item, search: Search, now: datetime, back: Item | None = None) -> Change:
    """It replaces whatever made the same leg. An estimated leg keeps its fare until a real one is given."""
    if item.first_day and item.first_day < now.date():
        raise PlanError("That day has already passed.")
    plan, item = _joined(plan, _amending(plan, item))
    based = _anchored(plan, item, now.date())
    require_stops(based)
    items = [item, back] if back else [item]
    what = ("flight" if item.kind is Kind.FLIGHT else "journey") + "s" * bool(back)
    summary = f"Added your {what} {', and '.join(map(describe_item, items))}"
    number = leg_number(item, based)
    if number is None and not (back and leg_number(back, based)):
        note = "It doesn't join home or any of the stops. If it has a connection, add that too."
        return Change(based.with_items(*items), summary, (note,))
    for leg in items:
        based = changing_stops_by(leg, based)
    same_way = [
        old
        for old in displaced(based, items)
        if old.kind is Kind.GROUND and old.mode is item.mode and old.offer and not old.booked
    ]
    if same_way and _is_bare(item):
        items = [_timed(same_way[0], item)]
    added = replacing(based.without(same_way), items)
    fares = [old.price for old in same_way if old.price]
    if not (_is_bare(item) or item.price) and len(fares) == len(items):
        added = reprice(added, item.id, Money.sum(fares, fares[0].currency), same_way[0].receipt).plan
    added = around_transport(added, items, search, now)
    is_tour = len(added.stops) > 1 or not all(each.place.is_base for each in added.brief.destinations)
    if is_tour and item.kind is Kind.FLIGHT and number and is_home_leg(added, number):
        added = dated(added, now.date())  # where they land or leave from may change the stops
    drafted = draft(added, search, now)
    added = drafted.plan
    moved = moves(plan.with_items(*items), added) if plan.items else ()
    notes = (*own_replaced(based, items), *moved, *last_night_by_the_airport(plan, added), *drafted.notes)
    return Change(added, summary, notes)


def changing_stops_by(leg: Item, plan: Plan) -> Plan:
    """A journey between two stops on another day gives the nights in between to the other stop."""
    number, day = leg_number(leg, plan), leg.first_day
    if not (number and day) or is_home_leg(plan, number) or day == plan.stops[number - 2].depart:
        return plan
    left, reached = plan.stops[number - 2 : number]
    arrive = reached.arrive + (day - left.depart)
    if day < left.arrive or reached.depart < arrive:
        there = f"{left.place.name} and {reached.place.name} {words.span(left.arrive, reached.depart)}"
        raise PlanError(
            f"You are in {there}, so {words.day(day)} doesn't fit. Change the trip's dates first."
        )
    pair = replace(left, depart=day), replace(reached, arrive=arrive)
    nights = {stop.place: stop.nights or None for stop in pair}
    wanted = tuple(
        replace(each, nights=nights.get(each.place, each.nights)) for each in plan.brief.destinations
    )
    stops = (*plan.stops[: number - 2], *pair, *plan.stops[number:])
    return replace(plan, stops=stops, brief=replace(plan.brief, destinations=wanted))


def _is_bare(item: Item) -> bool:
    return not (item.price or item.reference or item.service or item.ticket)


def _amending(plan: Plan, item: Item) -> Item:
    """New times alone, as the chat gives them, leave the rest of what was entered."""
    old = next((old for old in plan.items if old.id == item.id), None)
    return replace(old, start=item.start, end=item.end) if old and _is_bare(item) else item


def _timed(estimate: Item, given: Item) -> Item:
    """The estimated leg, with its fare, pinned to the traveller's own times."""
    end, zone = given.end, estimate.destination and estimate.destination.zone
    if given.starts_at and estimate.minutes and zone and not given.ends_at:
        end = in_zone(given.starts_at + timedelta(minutes=estimate.minutes), zone)
    return replace(estimate, start=given.start, end=end, pinned=True)


def _joined(plan: Plan, item: Item) -> tuple[Plan, Item]:
    """A flight that connects with one of their own becomes one journey with it."""
    for other in plan.of_kind(Kind.FLIGHT) if item.kind is Kind.FLIGHT and not item.ticket else ():
        for first, second in ((other, item), (item, other)):
            if not (first.origin and second.destination and first.ends_at and second.starts_at):
                continue
            connects = first.destination == second.origin and first.origin != second.destination
            on_the_way = (
                leg_number(other, plan) is None and other.is_entered and not (other.is_fixed or other.ticket)
            )
            if (
                connects
                and on_the_way
                and timedelta() < second.starts_at - first.ends_at < LONGEST_CONNECTION
            ):
                title = f"{first.origin.name} to {second.destination.name}"
                via = f"Via {second.origin.name}." if second.origin else ""
                whole = replace(first, title=title, end=second.end, destination=second.destination, note=via)
                return plan.without([other]), _with_details_of(whole, first, second, plan)
    return plan, item


def _with_details_of(whole: Item, first: Item, second: Item, plan: Plan) -> Item:
    fares = [part.price for part in (first, second) if part.price]
    if len({fare.currency for fare in fares}) > 1:
        fares = [plan.convert(fare) or fare for fare in fares]
    if len({fare.currency for fare in fares}) > 1:
        raise PlanError("Those flights connect, so give their fares in one currency.")
    return replace(
        whole,
        price=Money.sum(fares, fares[0].currency) if fares else None,
        reference=", ".join(dict.fromkeys(filter(None, (first.reference, second.reference)))),
        service=", ".join(filter(None, (first.service, second.service))),
    )


def _terminus(name: str | Endpoint, mode: Mode) -> Endpoint:
    if isinstance(name, Endpoint):
        return name
    if mode is not Mode.FLIGHT:
        return endpoint(find_place(name).place)
    airport = atlas.airport(name) or atlas.airport_named(name)
    return endpoint(airport or atlas.airports_for(find_place(name).place)[0])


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
