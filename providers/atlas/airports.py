"""Airports, and which of them serve a place."""

from dataclasses import dataclass
from functools import cache, lru_cache

import airportsdata

from providers.atlas.land import landmass
from providers.atlas.spelling import name_key
from providers.atlas.tables import entries, entry, rows
from providers.geo import Position
from providers.places import Airport, Place

# How many more kilometres a traveller would go to avoid each drawback. Size 0 is an airstrip.
_KM_FOR_SIZE = {0: 130, 1: 70, 2: 25, 3: 0}
# By (in another country, with no road to it).
_KM_OUT_OF_REACH = {(False, False): 0, (True, False): 90, (False, True): 170, (True, True): 700}
_ALSO_WITHIN_KM = 40
_OWN_AIRPORT_KM = 25


@dataclass(frozen=True, slots=True)
class _Served:
    airport: Airport
    size: int
    landmass: int


@cache
def _served() -> dict[str, _Served]:
    return {
        code: _Served(
            Airport(
                code=code,
                name=name,
                city=city,
                country=country,
                position=Position(float(lat), float(lon)),
                zone=zone,
            ),
            int(size),
            int(land),
        )
        for code, name, city, country, lat, lon, zone, size, land in rows("airports")
    }


@cache
def _all_airports() -> dict[str, airportsdata.Airport]:
    return airportsdata.load("IATA")


def airport(code: str) -> Airport | None:
    """Any airport with this IATA code, whether or not it has scheduled flights."""
    code = code.strip().upper()
    if served := _served().get(code):
        return served.airport
    if not (facts := _all_airports().get(code)):
        return None
    return Airport(
        code=code,
        name=facts["name"],
        city=facts["city"] or facts["name"],
        country=facts["country"],
        position=Position(facts["lat"], facts["lon"]),
        zone=facts["tz"],
    )


def airport_named(text: str) -> Airport | None:
    """A large airport by its own name, such as "Heathrow" or "London Gatwick airport"."""
    return _by_name().get(_name_words(text))


@cache
def _by_name() -> dict[frozenset[str], Airport]:
    names: dict[frozenset[str], Airport] = {}
    for served in sorted(_served().values(), key=lambda served: served.size):
        words = _name_words(served.airport.name)
        own = words - _name_words(served.airport.city)
        if served.size >= 2 and own:
            names |= {own: served.airport, own | _name_words(served.airport.city): served.airport}
    return names


def _name_words(name: str) -> frozenset[str]:
    return frozenset(name_key(name).split()) - {"airport", "international"}


def airport_size(code: str) -> int:
    """From 1, regional or unknown, to 3, a major international airport."""
    return max(1, served.size) if (served := _served().get(code.upper())) else 1


def other_airports(place: Place, within_km: float) -> list[Airport]:
    """Sizeable ones that can be reached over land and aren't among its own, the nearest first."""
    own, land = airports_for(place), landmass(place)
    others = (s.airport for s in _served().values() if s.size >= 2 and s.landmass == land)
    by_km = {other: place.position.km_to(other.position) for other in others if other not in own}
    return sorted((other for other, km in by_km.items() if km <= within_km), key=by_km.__getitem__)


@lru_cache(maxsize=1024)
def airports_for(place: Place) -> tuple[Airport, ...]:
    """The airports with scheduled flights that serve a place, the main one first. Never empty."""
    if known := entry(place.id):
        if known.airports:
            return tuple(_served()[code].airport for code in known.airports)
        if not place.is_base and known.towns:
            return airports_for(entries(known.towns)[0].place)
    elif place.id in _served():
        return (_served()[place.id].airport,)
    land = landmass(place)

    def detour(served: _Served) -> float:
        return (
            place.position.km_to(served.airport.position)
            + _KM_FOR_SIZE[served.size]
            + _KM_OUT_OF_REACH[served.airport.country != place.country, served.landmass != land]
        )

    nearby = [s for s in _served().values() if abs(s.airport.position.lat - place.position.lat) < 4]
    if not nearby or min(map(detour, nearby)) > 440:
        nearby = list(_served().values())
    best, *others = sorted(nearby, key=detour)[:6]
    also = [
        served
        for served in others
        if served.landmass == best.landmass
        and (
            (served.size >= min(2, best.size + 1) and detour(served) <= detour(best) + _ALSO_WITHIN_KM)
            or (served.airport.city == place.name and served.airport.country == place.country)
            or (served.size and place.position.km_to(served.airport.position) <= _OWN_AIRPORT_KM)
        )
    ]
    return tuple(served.airport for served in [best, *also][:3])
