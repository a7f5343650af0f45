"""The quickest way by rail: a network of well-known lines, and ordinary trains where they are common."""

import heapq
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import count

from providers.atlas.roads import Point, is_small_island, road
from providers.atlas.tables import rows

CHANGE_MINUTES = 25
_IN_TOWN_KM = 8
_LOCAL_TRANSPORT_KM = 30
_BRANCH_LINE_KM = 130
_MAX_ORDINARY_KM = 2200
_NO_THROUGH_TRAINS = ({"ES", "PT"}, {"CN", "VN"}, {"GB", "FR"})  # other than the well-known lines
# Door to door along the road's route, in countries where most towns have a station.
_COUNTRIES_BY_KMH = {
    90: "DE GB NL BE DK SE FI CN",
    78: "FR IT ES AT CH LU PL CZ PT IE JP KR TW MC VA LI HK",
    64: "HU SK NO RU UA BY IN KZ UZ IL",
    50: "RO BG SI TH VN EG MY",
    38: "LK",
}
_KMH = {code: kmh for kmh, codes in _COUNTRIES_BY_KMH.items() for code in codes.split()}


@dataclass(frozen=True)
class Ride:
    minutes: float
    dollars: float = 0  # an adult's fare on the well-known lines
    ordinary_km: float = 0  # the rest, priced by the local cost of living
    services: tuple[str, ...] = ()

    def __add__(self, other: "Ride") -> "Ride":
        return Ride(
            self.minutes + other.minutes,
            self.dollars + other.dollars,
            self.ordinary_km + other.ordinary_km,
            tuple(dict.fromkeys(self.services + other.services)),
        )


@cache
def _network() -> dict[Point, list[tuple[str, Point, Ride]]]:
    """From each station: the line, the next station, and the ride there."""
    network = defaultdict(list)
    for line, service, cents, first, second, minutes in rows("rail"):
        one, other = Point.parse(first), Point.parse(second)
        ride = Ride(int(minutes), one.km_to(other) * int(cents) / 100, services=(service,))
        network[one].append((line, other, ride))
        network[other].append((line, one, ride))
    return dict(network)


def has_trains(country: str) -> bool:
    return country in _KMH


@lru_cache(maxsize=1024)
def is_station(point: Point) -> bool:
    """Whether a well-known line calls here."""
    return any(point.km_to(station) <= _IN_TOWN_KM / 2 for station in _network())


def _stations(point: Point) -> dict[Point, Ride]:
    """Where a journey can join the network, and what getting there takes."""
    kmh = _KMH.get(point.country)
    near = {
        station: km
        for station in _network()
        if (station.country, station.landmass) == (point.country, point.landmass)
        and (km := point.km_to(station)) <= (_BRANCH_LINE_KM if kmh else _LOCAL_TRANSPORT_KM)
    }
    if in_town := {station: Ride(0) for station, km in near.items() if km <= _IN_TOWN_KM}:
        return in_town
    return {
        station: Ride(km * 1.3 * 60 / (kmh or 45) + CHANGE_MINUTES, ordinary_km=km * 1.3)
        for station, km in near.items()
    }


def _on_known_lines(start: Point, end: Point) -> Ride | None:
    exits, order = _stations(end), count()
    queue = [(ride.minutes, next(order), station, "", ride) for station, ride in _stations(start).items()]
    heapq.heapify(queue)
    seen, arrivals = set(), []
    while queue and exits:
        _, _, station, line, ride = heapq.heappop(queue)
        if (station, line) in seen:
            continue
        seen.add((station, line))
        if station in exits:
            arrivals.append(ride + exits[station])
            if not exits[station].minutes:
                break
        for next_line, next_station, hop in _network()[station]:
            onward = ride + hop + Ride(CHANGE_MINUTES * (line not in ("", next_line)))
            heapq.heappush(queue, (onward.minutes, next(order), next_station, next_line, onward))
    best = min(arrivals, key=lambda ride: ride.minutes, default=None)
    return best if best and best.services else None


def _ordinary(start: Point, end: Point) -> Ride | None:
    way = road(start, end) if has_trains(start.country) and has_trains(end.country) else None
    if (
        not way
        or way.km > _MAX_ORDINARY_KM
        or is_small_island(start)
        or not all(map(has_trains, way.countries))
    ):
        return None
    if way.km > 50 + 2 * start.km_to(end) or any(pair <= way.countries for pair in _NO_THROUGH_TRAINS):
        return None
    minutes = sum(km * 60 / _KMH[country] for country, km in way.km_by_country)
    return Ride(minutes + 10 + 2 * CHANGE_MINUTES * (len(way.countries) - 1), ordinary_km=way.km)


@lru_cache(maxsize=1024)
def train(start: Point, end: Point) -> Ride | None:
    known, ordinary = _on_known_lines(start, end), _ordinary(start, end)
    # A written time is trusted over a guess, unless the known lines go a long way round.
    if known and ordinary:
        return known if known.minutes <= ordinary.minutes * (1.15 if known.ordinary_km else 1.6) else ordinary
    if known and known.minutes > 240 + start.km_to(end) * 1.6:
        return None
    return known or ordinary
