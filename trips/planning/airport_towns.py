"""The traveller's own flights say where a tour begins and ends."""

from collections.abc import Sequence
from datetime import time

from providers.atlas import towns_in
from providers.geo import Position
from providers.places import Place
from trips.planning.brief import MAX_STOPS, Destination
from trips.planning.legs import leg_served
from trips.planning.plan import Item, Kind, Plan

_TOWNS_CONSIDERED = 20  # of a country's best
_SERVED_KM = 90
_TOO_FAR_ON_THE_DAY_KM = 150
_LATE_ENOUGH = time(15)  # to come from another town on the day of the flight
_NIGHTS_A_STOP = 3


def around_own_flights(plan: Plan, towns: Sequence[Destination], nights: int) -> list[Destination]:
    """What the traveller fixed stands: a stated order, stated nights, and stays that they have booked."""
    towns = list(towns)
    out, home = (own_journey(plan, towns, number) for number in (1, len(towns) + 1))
    if plan.brief.keep_order or any(town.nights for town in towns) or len(towns) >= MAX_STOPS:
        return towns
    landing = out.destination.position if out and out.kind is Kind.FLIGHT and out.destination else None
    leaving = home.origin.position if home and home.kind is Kind.FLIGHT and home.origin else None
    wanted = _with_their_towns(plan, towns, [airport for airport in (landing, leaving) if airport], nights)
    if landing and leaving and not (home and home.starts_at and home.starts_at.time() >= _LATE_ENOUGH):
        wanted = [*wanted, *_last_night(wanted, landing, leaving, nights)]
    is_planned = {town.place for town in wanted} <= {stop.place for stop in plan.stops}
    has_booked = any(stay.is_fixed for stay in plan.of_kind(Kind.STAY))
    return towns if has_booked and not (is_planned and len(wanted) == len(plan.stops)) else wanted


def own_journey(plan: Plan, towns: Sequence[Destination], number: int) -> Item | None:
    """The traveller's own, for the leg of that number."""
    origin = plan.brief.origin
    home, positions = origin.position if origin else None, [town.place.position for town in towns]
    own = (item for item in plan.items if item.is_transport and item.offer is None)
    return next((item for item in own if leg_served(item, home, positions) == number), None)


def _with_their_towns(
    plan: Plan, towns: list[Destination], airports: Sequence[Position], nights: int
) -> list[Destination]:
    """Who flies home from Venice expects to see it. Only towns that Voyager proposed make way for it."""
    area, *others = plan.brief.destinations
    if others or area.place.is_base or area.present_on:
        return towns
    proposed = [town.place for town in towns]
    candidates = [*proposed, *towns_in(area.place, _TOWNS_CONSIDERED)]
    served = dict.fromkeys(town for airport in airports if (town := _served_by(airport, candidates)))
    count = len(towns) if area.stop_count else max(len(towns), nights // _NIGHTS_A_STOP)
    kept = list(dict.fromkeys([*served, *proposed]))[:count]
    return towns if set(kept) == set(proposed) else [Destination(place=place) for place in kept]


def _last_night(
    towns: Sequence[Destination], landing: Position, leaving: Position, nights: int
) -> list[Destination]:
    """Back in the first town, where a round trip's flight home is too early to reach from any other."""
    places = [town.place for town in towns]
    first = _served_by(landing, places)
    distances = [place.position.km_to(leaving) for place in places if place != first]
    if not first or first != _served_by(leaving, places) or nights <= 2 * len(towns):
        return []
    return [Destination(place=first, nights=1)] * (min(distances, default=0) > _TOO_FAR_ON_THE_DAY_KM)


def _served_by(airport: Position, towns: Sequence[Place]) -> Place | None:
    return next((town for town in towns if town.position.km_to(airport) <= _SERVED_KM), None)
