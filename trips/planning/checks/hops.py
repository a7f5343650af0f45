"""Which flights and ground legs make each move: from home, between stops, and back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise

from providers.geo import Position
from providers.places import Place, PlaceKind
from trips.planning.brief import UnlistedPlace
from trips.planning.checks.common import DAY, length
from trips.planning.matching import name_key
from trips.planning.plan import Endpoint, Item, Kind, Plan

DAY_TRIP_KM = 150
REACH_KM = 250  # the farthest that an airport or a station can be said to serve a place
FASTEST_GROUND_KMH = 350
LONGEST_GROUND_KM = 2000  # for a leg that says neither where it goes nor how long it takes
FARTHEST_DAYS = 31  # from the day of a move, for a leg to be that move on the wrong day
MOST_LEGS_TO_ARRANGE = 12  # arranging takes cubic time, and no real move has more
_RADIUS_KM = {PlaceKind.TOWN: 0, PlaceKind.ISLAND: 80, PlaceKind.REGION: 350, PlaceKind.COUNTRY: 2000}

Somewhere = Place | UnlistedPlace | Endpoint


def km_apart(one: Somewhere | Position | None, other: Somewhere | Position | None) -> float | None:
    """From the edge of an island or a region, roughly, rather than from its middle."""
    here = one if one is None or isinstance(one, Position) else one.position
    there = other if other is None or isinstance(other, Position) else other.position
    if here is None or there is None:
        return None
    return max(0.0, here.km_to(there) - _radius(one) - _radius(other))


def _radius(place: Somewhere | Position | None) -> int:
    return _RADIUS_KM[place.kind] if isinstance(place, Place) else 0


@dataclass
class Hop:
    origin: Place | UnlistedPlace | None  # None is a home that isn't known
    destination: Place | UnlistedPlace | None
    first_day: date
    last_day: date
    legs: list[Item] = field(default_factory=list)  # in the order travelled

    def leaves(self, leg: Item) -> bool:
        return _serves(leg.origin, leg.title.rpartition(" to ")[0], self.origin, self.destination)

    def reaches(self, leg: Item) -> bool:
        return _serves(leg.destination, leg.title.rpartition(" to ")[2], self.destination, self.origin)

    def days_off(self, leg: Item) -> int:
        if leg.first_day is None:
            return 0
        first, last = sorted((leg.first_day, leg.last_day or leg.first_day))
        return max(0, (self.first_day - last).days, (first - self.last_day).days)


def hops_of(plan: Plan) -> tuple[Hop, ...]:
    """One into each stop, then one home."""
    if not plan.stops:
        return ()
    home, first, last = plan.brief.origin, plan.stops[0], plan.stops[-1]
    hops = [Hop(home, first.place, first.arrive - 2 * DAY, first.arrive)]
    for left, reached in pairwise(plan.stops):
        days = left.depart, reached.arrive  # across the date line, arrival can be the earlier
        hops.append(Hop(left.place, reached.place, min(days), max(days)))
    hops.append(Hop(last.place, home, last.depart, last.depart + 2 * DAY))
    for leg in plan.of_kind(Kind.FLIGHT, Kind.GROUND):
        fits = [(fit, hop) for hop in hops if (fit := _fit(leg, hop))]
        if fits:
            max(fits, key=lambda pair: pair[0])[1].legs.append(leg)
    for hop in hops:
        hop.legs = _in_order([leg for leg in hop.legs if not _is_outing(leg, hop)], hop)
    return tuple(hops)


def _serves(end: Endpoint | None, title: str, place: Somewhere | None, rival: Somewhere | None) -> bool:
    """Whether this end of a leg is at the place, rather than at the hop's other end."""
    if place is None:
        return False
    if end and end.position and place.position:
        km = end.position.km_to(place.position)
        nearer = not (rival and rival.position) or km <= end.position.km_to(rival.position)
        return nearer and (km_apart(end, place) or 0) <= REACH_KM
    return name_key(place.name) <= name_key(end.name if end else title)


def _fit(leg: Item, hop: Hop) -> tuple[bool, int, int, int] | None:
    """Greater is better. None where the leg is no part of this hop."""
    off = hop.days_off(leg)
    if off > FARTHEST_DAYS:
        return None
    ends = hop.leaves(leg) + hop.reaches(leg)
    flight = leg.kind is Kind.FLIGHT
    if ends < 2 and (off > ends * (FARTHEST_DAYS if flight else 1) or not (ends or leg.first_day)):
        return None
    if (ends < 2 or off) and not flight and not leg.transfer and _is_local(leg, hop):
        return None
    return bool(ends) and off <= 1, ends, -off, -len(hop.legs)


def _is_local(leg: Item, hop: Hop) -> bool:
    """A taxi or a day trip, which leaves the traveller in the same place."""
    for place in (hop.origin, hop.destination):
        distances = [km_apart(end, place) for end in (leg.origin, leg.destination)]
        if all(km is not None and km <= DAY_TRIP_KM for km in distances):
            return True
    if km_apart(leg.origin, leg.destination) is not None:
        return False
    minutes, km = length(leg), km_apart(hop.origin, hop.destination)
    if km is None:
        return minutes is not None and minutes < 60
    return km > (minutes / 60 * FASTEST_GROUND_KMH if minutes else LONGEST_GROUND_KM)


def _is_outing(leg: Item, hop: Hop) -> bool:
    """A side trip on another day, when legs on the right day already do what it seems to."""
    if leg.transfer or not hop.days_off(leg):
        return False
    on_the_day = [other for other in hop.legs if not hop.days_off(other) and not other.transfer]
    return all(any(map(does, on_the_day)) for does in (hop.leaves, hop.reaches) if does(leg))


def _in_order(legs: Sequence[Item], hop: Hop) -> list[Item]:
    """Timed legs go by the clock. Each untimed one goes where its ends, and then its date, fit best."""
    if len(legs) > MOST_LEGS_TO_ARRANGE:
        return sorted(legs, key=lambda leg: (str(leg.start), leg.id))
    ordered = sorted((leg for leg in legs if leg.starts_at), key=lambda leg: (leg.starts_at, leg.id))
    for leg in sorted((leg for leg in legs if not leg.starts_at), key=lambda leg: leg.id):
        trials = ([*ordered[:index], leg, *ordered[index:]] for index in range(len(ordered), -1, -1))
        ordered = min(trials, key=lambda trial: _disorder(trial, hop))
    return ordered


def _disorder(legs: Sequence[Item], hop: Hop) -> tuple[float, int]:
    arrivals = [hop.origin, *(leg.destination for leg in legs)]
    departures = [*(leg.origin for leg in legs), hop.destination]
    gaps = sum(km_apart(one, other) or 0 for one, other in zip(arrivals, departures, strict=True))
    days = [leg.first_day for leg in legs if leg.first_day]
    return round(gaps), sum(one > other for one, other in pairwise(days))
