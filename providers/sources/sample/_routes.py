"""Ways through the air between two airports: nonstop, or by real hubs that lie roughly on the way."""

from functools import cache, lru_cache
from itertools import pairwise, product

from providers import atlas
from providers.flight_times import nonstop_is_likely
from providers.places import Airport

Route = tuple[Airport, ...]

MAX_ROUTES = 7
SHORTEST_FLIGHT_KM = 70
HUB_TO_HUB_KM = 14_000
# What a stop costs, as a distance, when routes are compared.
STOP_KM = 1800

_HUB_CODES = """
    ATL CLT DEN DFW EWR IAD IAH JFK LAX MIA MSP ORD SEA SFO HNL ANC YUL YVR YYZ MEX PTY BOG LIM SCL GRU EZE
    AMS ATH CDG CPH DUB FCO FRA HEL IST LHR LIS MAD MUC OSL SVO VIE WAW ZRH ADD CAI CMN JNB LOS NBO
    ALA BOM DEL DOH DXB BKK CAN CGK HKG HND ICN KUL MNL PEK PVG SIN TPE AKL BNE MEL NAN PER SYD
""".split()  # noqa: SIM905


@lru_cache(maxsize=1024)
def routes(origin: Airport, destination: Airport) -> tuple[Route, ...]:
    """The best few, best first. The way back has the same ones, reversed."""
    if origin.code > destination.code:
        return tuple(route[::-1] for route in routes(destination, origin))
    if _km(origin, destination) < SHORTEST_FLIGHT_KM:
        return ()
    found = _by_way_of(_hubs_on_the_way(origin, destination), origin, destination)
    found = found or _by_way_of(_hubs(), origin, destination)
    # Nobody leaves the country on a domestic trip if there is another way.
    domestic = [route for route in found if all(stop.country == origin.country for stop in route)]
    ranked = sorted(domestic or found, key=_cost)
    if not ranked:
        return ()
    best = ranked[0]
    most_airports = 3 if len(best) == 2 else max(4, len(best))
    limit = _cost(best) * 1.25 + STOP_KM + 200
    sensible = [route for route in ranked if len(route) <= most_airports and _cost(route) <= limit]
    return tuple(sensible[:MAX_ROUTES])


def _by_way_of(hubs: tuple[Airport, ...], origin: Airport, destination: Airport) -> list[Route]:
    starts = [(origin,), *((origin, hub) for hub in _feeder_hubs(origin))]
    ends = [(destination,), *((hub, destination) for hub in _feeder_hubs(destination))]
    found: dict[str, Route] = {}
    for start, middle, end in product(starts, [(), *((hub,) for hub in hubs)], ends):
        route = (*start, *middle, *end)
        codes = [stop.code for stop in route]
        if len(set(codes)) == len(codes) and all(_is_flown(*hop) for hop in pairwise(codes)):
            found[" ".join(codes)] = route
    return list(found.values())


def _hubs_on_the_way(origin: Airport, destination: Airport) -> tuple[Airport, ...]:
    return tuple(sorted(_hubs(), key=lambda hub: _km(origin, hub) + _km(hub, destination))[:12])


@lru_cache(maxsize=1024)
def _feeder_hubs(airport: Airport) -> tuple[Airport, ...]:
    """The hubs that this airport has flights to however remote it is: the nearest, and its country's."""
    if airport in _hubs():
        return ()
    hubs = [hub for hub in _hubs() if _km(airport, hub) >= SHORTEST_FLIGHT_KM]
    hubs.sort(key=lambda hub: _km(airport, hub))
    national = [hub for hub in hubs if hub.country == airport.country]
    return tuple(dict.fromkeys([hubs[0], *national[:1]]))


@lru_cache(maxsize=16384)
def _is_flown(one_code: str, other_code: str) -> bool:
    one, other = atlas.airport(one_code), atlas.airport(other_code)
    if not one or not other or _km(one, other) < SHORTEST_FLIGHT_KM:
        return False
    if one_code in _HUB_CODES and other_code in _HUB_CODES:
        return _km(one, other) <= HUB_TO_HUB_KM
    return nonstop_is_likely(one, other) or one in _feeder_hubs(other) or other in _feeder_hubs(one)


@cache
def _hubs() -> tuple[Airport, ...]:
    return tuple(filter(None, map(atlas.airport, _HUB_CODES)))


def _cost(route: Route) -> float:
    return sum(_km(*hop) for hop in pairwise(route)) + STOP_KM * (len(route) - 2)


def _km(one: Airport, other: Airport) -> float:
    return one.position.km_to(other.position)
