"""The quickest way by ferry, with the roads to and from the ports."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import count, islice

from providers.atlas.roads import WINDING, Point, is_small_island, road
from providers.atlas.tables import rows

BOARDING_MINUTES = 30
MAX_CROSSINGS = 3
MAX_KM_TO_PORT = 900
_AT_PORT_KM = 6
_CHANGE_MINUTES = 120  # what a traveller would give to take one boat fewer
_ROUTES_COMPARED = 4
# How far a boat to a small island can be counted on where the table lists none.
_ISLAND_HOP_KM = {
    "GR": 220,
    "HR": 110,
    "TH": 110,
    "PH": 150,
    "ID": 110,
    "IT": 90,
    "ES": 100,
    "JP": 100,
    "MV": 100,
}
_OTHER_HOP_KM = 55
_HOP_KMH = 38


@dataclass(frozen=True)
class Crossing:
    start: Point
    end: Point
    minutes: float
    dollars: float | None  # for an adult; None where the ferry itself is only presumed
    takes_cars: bool = False


@dataclass(frozen=True)
class Passage:
    crossings: tuple[Crossing, ...]
    road_km: float
    road_minutes: float

    @property
    def is_presumed(self) -> bool:
        return any(crossing.dollars is None for crossing in self.crossings)

    @property
    def sea_minutes(self) -> float:
        return sum(crossing.minutes + BOARDING_MINUTES for crossing in self.crossings)

    @property
    def minutes(self) -> float:
        return self.road_minutes + self.sea_minutes


@cache
def _crossings() -> list[Crossing]:
    return [
        Crossing(Point.parse(start), Point.parse(end), int(minutes), int(dollars), bool(cars))
        for one, other, minutes, dollars, cars in rows("ferries")
        for start, end in ((one, other), (other, one))
    ]


def _rough_minutes(start: Point, end: Point) -> float | None:
    km = start.km_to(end)
    return km * WINDING * 60 / 75 if start.landmass == end.landmass and km <= MAX_KM_TO_PORT else None


def _chains(start: Point, end: Point) -> Iterator[tuple[Crossing, ...]]:
    """Ferries that lead from one landmass to the other, about the quickest first."""
    order = count()
    queue: list[tuple[float, int, Point, tuple[Crossing, ...]]] = [(0, next(order), start, ())]
    taken = set()
    while queue:
        spent, _, here, chain = heapq.heappop(queue)
        if here is end:
            yield chain
        elif chain[-1:] not in taken:
            taken.add(chain[-1:])
            if chain and (last := _rough_minutes(here, end)) is not None:
                heapq.heappush(queue, (spent + last, next(order), end, chain))
            left = {crossing.start.landmass for crossing in chain} | {here.landmass}
            for crossing in _crossings() if len(chain) < MAX_CROSSINGS else ():
                if crossing.start.landmass != here.landmass or crossing.end.landmass in left:
                    continue
                if (to_port := _rough_minutes(here, crossing.start)) is not None:
                    minutes = spent + to_port + crossing.minutes + _CHANGE_MINUTES
                    heapq.heappush(queue, (minutes, next(order), crossing.end, (*chain, crossing)))


def _short_cuts(start: Point, end: Point) -> Iterator[tuple[Crossing, ...]]:
    """Ferries between two shores of one landmass, where most of the way is by sea."""
    way = road(start, end)
    for crossing in _crossings():
        if crossing.start.landmass == crossing.end.landmass == start.landmass:
            by_land, by_sea = (
                start.km_to(crossing.start) + crossing.end.km_to(end),
                crossing.start.km_to(crossing.end),
            )
            saves_a_detour = way and by_sea > 40 and (by_land + by_sea) * WINDING < 0.68 * way.km
            if by_land <= 0.25 * by_sea or saves_a_detour:
                yield (crossing,)


def _passage(start: Point, end: Point, chain: tuple[Crossing, ...]) -> Passage | None:
    points = [start, *(port for crossing in chain for port in (crossing.start, crossing.end)), end]
    legs = [road(a, b) for a, b in zip(points[::2], points[1::2], strict=True) if a.km_to(b) > _AT_PORT_KM]
    roads = [leg for leg in legs if leg and leg.km <= MAX_KM_TO_PORT * 1.4]
    if len(roads) < len(legs):
        return None
    return Passage(chain, sum(leg.km for leg in roads), sum(leg.minutes for leg in roads))


def _island_hop(start: Point, end: Point) -> Passage | None:
    km = start.km_to(end)
    reach = _ISLAND_HOP_KM.get(start.country, _OTHER_HOP_KM)
    if start.country != end.country or km > reach or not (is_small_island(start) or is_small_island(end)):
        return None
    return Passage((Crossing(start, end, 10 + km * 60 / _HOP_KMH, None),), 0, 0)


def ferry(start: Point, end: Point) -> Passage | None:
    if start.landmass == end.landmass:
        chains, hop = list(_short_cuts(start, end)), None
    else:
        chains = list(islice(_chains(start, end), _ROUTES_COMPARED))
        hop = _island_hop(start, end)
    passages = [passage for chain in chains if (passage := _passage(start, end, chain))]
    best = min(
        passages, key=lambda passage: passage.minutes + _CHANGE_MINUTES * len(passage.crossings), default=None
    )
    if hop and (
        not best
        or (len(best.crossings) > 1 and hop.minutes < best.minutes)
        or best.minutes > 2.5 * hop.minutes
    ):
        return hop
    return best
