"""Towns by where they are."""

import math
from collections.abc import Iterator

from providers.atlas.tables import Entry, entries, entry, row
from providers.geo import Position
from providers.places import Place


def cell_key(lat: float, lon: float) -> str:
    """The one-degree square that holds a point."""
    return f"{math.floor(lat)} {math.floor(lon) % 360}"


def _around(position: Position, degrees: int) -> Iterator[Entry]:
    across = min(180, math.ceil(degrees / max(0.01, math.cos(math.radians(position.lat)))))
    for north in range(-degrees, degrees + 1):
        for east in range(-across, across + 1):
            if fields := row("cells", cell_key(position.lat + north, position.lon + east)):
                yield from entries(fields[0].split())


def neighbours(position: Position) -> list[tuple[float, Entry]]:
    """Some towns with their distances, the nearest in the world first."""
    for degrees in (1, 3, 9, 27, 90):
        found = [(position.km_to(town.place.position), town) for town in _around(position, degrees)]
        found.sort(key=lambda pair: pair[0])
        if found and found[0][0] <= degrees * 111:
            break
    return found


def nearest_town(position: Position) -> Place:
    """The town that a point is in, or else the nearest: Barcelona, and not one of its districts."""
    found = neighbours(position)
    covering = [town for km, town in found if km <= math.sqrt(town.place.population) / 200]
    return max(covering, key=lambda town: town.fame, default=found[0][1]).place


def towns_in(area: Place, count: int) -> tuple[Place, ...]:
    """The best places for a visitor, best first. A town, or an island with no list, gives itself."""
    known = entry(area.id)
    places = [town.place for town in entries(known.towns)] if known else []
    return tuple((places or [area] * area.is_base)[: max(0, count)])
