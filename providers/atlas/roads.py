"""The quickest way by road, on a coarse network of towns that keeps to land and to open borders."""

import heapq
import math
from collections import defaultdict
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise

from providers.atlas.land import landmass
from providers.atlas.tables import rows
from providers.geo import Position
from providers.places import Place

MAX_ROAD_KM = 5500
MAX_DETOUR = 5  # nobody drives round the Baltic from Helsinki to Tallinn
WINDING = 1.13  # road kilometres for each kilometre between junctions
# Getting out of one town and into another.
TOWN_MINUTES = 20
_NEXT_DOOR_KM = 22

_COUNTRIES_BY_KMH = {
    105: "US DE FR ES PT BE NL LU AE SA QA KW OM",
    98: "IT AT DK PL HU CZ SK SI HR CA AU CN",
    88: "GB IE CH SE FI EE LV LT GR RS BG TR KR TW MY IL CY MA ZA NA BW AR CL MX UY PR",
    76: "JP NZ IS RO RU BY UA MK BR TH EG TN JO KZ UZ CU DO PA PY IR DZ",
    64: "NO AL BA ME XK MD GE AM AZ IN PK VN KE TZ PE EC",
}
_KMH = {code: kmh for kmh, codes in _COUNTRIES_BY_KMH.items() for code in codes.split()}
_OTHER_KMH = 52
_ISLAND_KMH = 60
# Where roads wind and climb: how many times as long they take, then the south, west, north and east edges.
_RUGGED = {
    "Amalfi Coast": (2.4, 40.55, 14.3, 40.68, 14.72),
    "Alps": (1.4, 45.85, 6.6, 46.9, 10.9),
    "Eastern Alps": (1.3, 46.3, 10.9, 47.65, 14.5),
    "French Alps": (1.35, 44.0, 6.0, 45.85, 7.2),
    "Pyrenees": (1.4, 42.3, -1.0, 42.95, 2.3),
    "Dalmatia and Montenegro": (1.3, 42.0, 17.0, 43.4, 20.0),
    "Western Norway": (1.2, 59.0, 4.5, 63.0, 8.5),
    "High Atlas": (1.5, 30.7, -8.5, 31.5, -5.5),
    "Colorado Rockies": (1.7, 37.2, -108.0, 40.5, -105.35),
    "Florida Keys": (1.5, 24.4, -82.0, 25.3, -80.2),
    "Costa Rica": (1.25, 8.5, -85.5, 11.0, -83.0),
    "Northern Andes": (1.3, -5.0, -79.5, 7.5, -73.0),
    "Central Andes": (1.7, -16.0, -76.3, -9.0, -70.5),
    "Nepal": (1.6, 27.4, 80.0, 30.5, 88.5),
    "Western Himalaya": (1.9, 30.5, 76.8, 35.5, 80.0),
    "Bali": (1.6, -8.9, 114.45, -8.0, 115.75),
}
_SMALL_ISLAND_JUNCTIONS = 14


@dataclass(frozen=True, slots=True)
class Point:
    """An end of a journey, a port or a station."""

    name: str
    position: Position
    country: str
    landmass: int

    @classmethod
    def of(cls, place: Place) -> "Point":
        return cls(place.name, place.position, place.country, landmass(place))

    @classmethod
    def parse(cls, text: str) -> "Point":
        name, lat, lon, country, land = text.split("|")
        return cls(name, Position(float(lat), float(lon)), country, int(land))

    def km_to(self, other: "Point") -> float:
        return self.position.km_to(other.position)


@dataclass(frozen=True)
class Road:
    minutes: float  # at the wheel, without breaks
    km_by_country: tuple[tuple[str, float], ...]

    @property
    def km(self) -> float:
        return sum(km for _, km in self.km_by_country)

    @property
    def countries(self) -> set[str]:
        return {country for country, _ in self.km_by_country}


class _Network:
    def __init__(self) -> None:
        self.points: dict[int, Point] = {}
        self.by_landmass: dict[int, list[int]] = defaultdict(list)
        self._neighbours: dict[int, str] = {}
        for number, lat, lon, country, land, neighbours in rows("roads"):
            self.points[int(number)] = Point("", Position(float(lat), float(lon)), country, int(land))
            self.by_landmass[int(land)].append(int(number))
            self._neighbours[int(number)] = neighbours

    def neighbours(self, junction: int) -> list[int]:
        return [int(other) for other in self._neighbours[junction].split()]


@cache
def _network() -> _Network:
    return _Network()


def is_small_island(point: Point) -> bool:
    return len(_network().by_landmass.get(point.landmass, ())) < _SMALL_ISLAND_JUNCTIONS


@lru_cache(maxsize=1024)
def _slip_roads(point: Point) -> list[int]:
    """The junctions at which a point joins the network."""
    points = _network().points
    near = sorted(
        (point.km_to(points[junction]), junction)
        for junction in _network().by_landmass.get(point.landmass, ())
        if points[junction].country == point.country
        and abs(points[junction].position.lat - point.position.lat) < 6
    )
    return [junction for km, junction in near[:3] if km <= near[0][0] + 15]


def _pace(point: Point, top_speed: float = math.inf) -> float:
    """Minutes for a kilometre of road here."""
    lat, lon = point.position.lat, point.position.lon
    terrain = (
        slow
        for slow, south, west, north, east in _RUGGED.values()
        if south <= lat <= north and west <= lon <= east
    )
    return next(terrain, 1) * 60 / min(top_speed, _KMH.get(point.country, _OTHER_KMH))


@cache
def _junction_pace(junction: int) -> float:
    return _pace(_network().points[junction])


def _route(start: Point, end: Point) -> list[Point] | None:
    """The junctions on the quickest way, by A*."""
    points, exits = _network().points, _slip_roads(end)
    at_best = WINDING * 60 / max(_COUNTRIES_BY_KMH)
    # Each entry is (least possible total, minutes so far, junction, the one before).
    queue = [
        (0.0, start.km_to(points[junction]) * WINDING * _pace(start), junction, -1)
        for junction in _slip_roads(start)
    ]
    came_from: dict[int, int] = {}
    reached: dict[int, float] = {}
    while queue:
        _, spent, junction, before = heapq.heappop(queue)
        if junction in came_from:
            continue
        came_from[junction] = before
        if junction in exits:
            route = [junction]
            while came_from[route[-1]] >= 0:
                route.append(came_from[route[-1]])
            return [points[passed] for passed in reversed(route)]
        for other in _network().neighbours(junction):
            if other in came_from:
                continue
            pace = (_junction_pace(junction) + _junction_pace(other)) / 2
            minutes = spent + points[junction].km_to(points[other]) * WINDING * pace
            if minutes < reached.get(other, math.inf):
                reached[other] = minutes
                heapq.heappush(
                    queue, (minutes + points[other].km_to(end) * at_best, minutes, other, junction)
                )
    return None


@lru_cache(maxsize=2048)
def road(start: Point, end: Point) -> Road | None:
    """None where no road joins the two, or the way is too long to be an answer."""
    straight = start.km_to(end)
    if start.landmass != end.landmass or straight * WINDING > MAX_ROAD_KM:
        return None
    small = is_small_island(start)
    via = [] if small or straight <= _NEXT_DOOR_KM else _route(start, end)
    if via is None:
        return None
    top_speed = _ISLAND_KMH if small else math.inf
    km: dict[str, float] = defaultdict(float)
    minutes = 0.0
    for here, there in pairwise([start, *via, end]):
        stretch = max(0.1, here.km_to(there) * WINDING)
        km[here.country] += stretch
        minutes += stretch * (_pace(here, top_speed) + _pace(there, top_speed)) / 2
    # Over a short way the junctions' zigzag is as long as the way itself, so some of it is forgiven.
    length = max(straight * (1.35 if small else 1.25 if straight < 100 else WINDING), sum(km.values()) - 20)
    if length > min(MAX_ROAD_KM, 300 + MAX_DETOUR * straight):
        return None
    scale = length / sum(km.values())
    shares = tuple((country, part * scale) for country, part in km.items())
    return Road(minutes * scale + min(TOWN_MINUTES, length), shares)
