"""Which piece of land a place is on. Bridges and road tunnels join pieces; ferries do not."""

from functools import lru_cache

from providers.atlas.tables import entry, row
from providers.atlas.towns import neighbours
from providers.places import Place


@lru_cache(maxsize=1024)
def landmass(place: Place) -> int:
    """The place may be the atlas's own, an airport with its code for an id, or any point."""
    if known := entry(place.id):
        return known.landmass
    if fields := row("airports", place.id):
        return int(fields[-1])
    return neighbours(place.position)[0][1].landmass


def same_landmass(a: Place, b: Place) -> bool:
    return landmass(a) == landmass(b)
