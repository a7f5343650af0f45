"""The journeys that a plan needs: from home, between its stops, and home again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import pairwise

from providers.atlas import airports_for
from providers.geo import Position
from providers.places import Place
from providers.queries import Cabin, FlightLeg, FlightQuery, GroundQuery, Mode
from trips.planning.brief import Brief
from trips.planning.plan import Item, Plan
from trips.planning.requirements import SMALL_HOURS_END

SAME_PLACE_KM = 15
# How far from a town a flight may land and still be the way there.
GATEWAY_KM = 500


@dataclass(frozen=True)
class Leg:
    number: int  # 1 is from home, and n + 1 leaves the nth stop
    origin: Place
    destination: Place
    day: date
    mode: Mode | None  # as the traveller stated it

    def __str__(self) -> str:
        return f"{self.origin.name} to {self.destination.name}"


def legs_of(plan: Plan) -> tuple[Leg, ...]:
    """Those of which both ends are known, and apart."""
    brief = plan.brief
    if not plan.stops:
        return ()
    places = [brief.origin, *(stop.place for stop in plan.stops), None if brief.one_way else brief.origin]
    days = [brief.start or plan.stops[0].arrive, *(stop.depart for stop in plan.stops)]
    legs = []
    for number, (origin, destination, day) in enumerate(zip(places, places[1:], days, strict=False), start=1):
        if not (isinstance(origin, Place) and isinstance(destination, Place)):
            continue
        if origin.position.km_to(destination.position) > SAME_PLACE_KM:
            # With one stop, how they go there is how they come back.
            ends = (destination, origin) if number == 2 and len(plan.stops) == 1 else (origin, destination)
            legs.append(Leg(number, origin, destination, day, stated_mode(brief, *ends)))
    return tuple(legs)


def stated_mode(brief: Brief, origin: Place, into: Place) -> Mode | None:
    own = next((wanted.arrive_by for wanted in brief.destinations if wanted.place.id == into.id), None)
    return own or brief.mode_between(origin.position, into.position)


def is_home_leg(plan: Plan, number: int) -> bool:
    return number in (1, len(plan.stops) + 1)


def airport_codes(plan: Plan, place: Place) -> tuple[str, ...]:
    """Those that this trip's flights use there."""
    served, own = tuple(airport.code for airport in airports_for(place)), plan.brief.origin_airport
    return (own,) if own in served and place == plan.brief.origin else served


def flight_query(plan: Plan, legs: Sequence[Leg]) -> FlightQuery:
    wanted = plan.brief.requirements
    return FlightQuery(
        legs=tuple(
            FlightLeg(airport_codes(plan, leg.origin), airport_codes(plan, leg.destination), leg.day)
            for leg in legs
        ),
        party=plan.brief.party,
        cabin=wanted.cabin or Cabin.ECONOMY,
        nonstop=wanted.nonstop,
        currency=plan.currency,
    )


def ground_query(plan: Plan, origin: Place, destination: Place, day: date) -> GroundQuery:
    return GroundQuery(
        origin=origin, destination=destination, day=day, party=plan.brief.party, currency=plan.currency
    )


def leg_served(item: Item, home: Position | None, towns: Sequence[Position | None]) -> int | None:
    """The number of the leg that a flight or ground leg makes, by where it goes and whatever its date."""
    start, end = (item.origin and item.origin.position), (item.destination and item.destination.position)
    known = [town for town in towns if town]
    if item.transfer or not (start and end and known):
        return None
    start_km, end_km = (min(point.km_to(town) for town in known) for point in (start, end))
    leaves_home = start.km_to(home) < start_km if home else start_km > max(end_km, GATEWAY_KM / 3)
    comes_home = end.km_to(home) < end_km if home else end_km > max(start_km, GATEWAY_KM / 3)
    if leaves_home:
        return 1 if not comes_home and end_km <= GATEWAY_KM else None
    if comes_home:
        return len(towns) + 1 if start_km <= GATEWAY_KM else None
    misses = [
        (start.km_to(one) + end.km_to(other), number)
        for number, (one, other) in enumerate(pairwise(towns), start=2)
        if one and other and start.km_to(one) + end.km_to(other) < one.km_to(other)
    ]
    return min(misses)[1] if misses else None


def leg_number(item: Item, plan: Plan) -> int | None:
    home = plan.brief.origin.position if plan.brief.origin else None
    return leg_served(item, home, [stop.place.position for stop in plan.stops])


def first_night(item: Item) -> date | None:
    """The first night for which a bed is needed: landing at 01:00 takes a room from the day before."""
    if item.ends_at and item.ends_at.time() < SMALL_HOURS_END:
        return item.ends_at.date() - timedelta(days=1)
    return item.last_day


def following_transport(plan: Plan) -> Plan:
    """Each stop begins when the traveller actually gets there."""
    stops = list(plan.stops)
    for item in plan.items:
        number, night = leg_number(item, plan), first_night(item)
        if number and night and number <= len(stops):
            stop = stops[number - 1]
            # A booked flight left behind by a change of dates must not drag the stop back with it.
            if abs((night - stop.arrive).days) <= 2 and night <= stop.depart:
                stops[number - 1] = replace(stop, arrive=night)
    return replace(plan, stops=tuple(stops))
