"""The world's towns, islands, regions, countries and airports. See docs/sources/atlas.md."""

from providers.atlas.airports import airport, airport_named, airport_size, airports_for
from providers.atlas.land import same_landmass
from providers.atlas.names import Match, find, suggest
from providers.atlas.tables import get
from providers.atlas.towns import nearest_town, towns_in

__all__ = [
    "Match",
    "airport",
    "airport_named",
    "airport_size",
    "airports_for",
    "find",
    "get",
    "nearest_town",
    "same_landmass",
    "suggest",
    "towns_in",
]
