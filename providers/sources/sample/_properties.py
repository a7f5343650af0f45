"""The made-up places to stay in a town: the same names, positions and facts on any dates."""

import math
from dataclasses import dataclass
from functools import lru_cache

from providers.geo import Position
from providers.offers import RoomType
from providers.places import Place
from providers.queries import Amenity
from providers.sources.sample._areas import Area, areas_of
from providers.sources.sample._chance import between, draw, shuffled

KM_PER_DEGREE = 111.2

_WORDS = """
    Specimen Make-Believe Placeholder Imaginary Example Fictional Pretend Hypothetical Notional Stand-In
    Mock-Up Invented Made-Up Figment Sample Fictitious Illustrative Not-Quite-Real What-If Theoretical
    Nonexistent Dreamt-Up For-Instance Just-Suppose
"""
# The amenities whose odds each kind gives below, in that order.
_EXTRAS = (
    Amenity.AIR_CONDITIONING,
    Amenity.BREAKFAST,
    Amenity.POOL,
    Amenity.GYM,
    Amenity.SPA,
    Amenity.PARKING,
)


@dataclass(frozen=True)
class _Kind:
    names: tuple[str, ...]  # one property for each
    stars: int | None
    room_type: RoomType
    dollars: int  # a night at price level 1: for a room, or for a bed in a shared one
    rating: float
    odds: tuple[float, ...]
    by_the_beach: int  # how many, where there is one
    kitchen: bool = False


_ROOM, _FLAT, _DORMITORY = RoomType.PRIVATE_ROOM, RoomType.ENTIRE_PLACE, RoomType.SHARED_ROOM
# fmt: off
_KINDS = (
    _Kind(("The {} Hostel", "{} Backpackers"), None, _DORMITORY, 30, 4.0, (0.5, 0.5, 0, 0, 0, 0), 0, True),
    _Kind(("{} Rooms",), 1, _ROOM, 64, 3.6, (0, 0, 0, 0, 0, 0), 0),
    _Kind(("{} Guesthouse", "The {} Inn", "{} Lodge"), 2, _ROOM, 90, 3.9, (0.7, 0.7, 0, 0, 0, 0.4), 1),
    _Kind(("Hotel {}", "The {} Hotel", "{} House") * 2, 3, _ROOM, 131, 4.2, (1, 0.7, 0.35, 0.35, 0, 0.35), 1),
    _Kind(("Hotel {}", "The {} Suites", "{} Boutique Hotel", "The {} Hotel", "{} Court"),
          4, _ROOM, 200, 4.4, (1, 0.6, 0.6, 0.8, 0.4, 0.6), 1),
    _Kind(("The Grand {}", "{} Palace", "The Royal {}"), 5, _ROOM, 390, 4.65, (1, 0.7, 1, 1, 1, 1), 1),
    _Kind(("{} Apartments", "The {} Lofts", "{} Studios", "The {} Residence"),
          None, _FLAT, 150, 4.35, (1, 0, 0.25, 0, 0, 0.5), 1, True),
)
# fmt: on


@dataclass(frozen=True, kw_only=True)
class Property:
    name: str
    word: str  # the part of the name that no other property in the town has
    area: str
    position: Position
    stars: int | None
    rating: float
    room_type: RoomType
    amenities: tuple[Amenity, ...]
    allows_pets: bool | None
    allows_children: bool | None
    step_free: bool | None
    dollars: float  # as for its kind


@lru_cache(maxsize=256)
def properties(place: Place) -> tuple[Property, ...]:
    areas = areas_of(place)
    central, beaches = [area for area in areas if not area.beach], [area for area in areas if area.beach]
    words = iter(shuffled(_WORDS.split(), place.id))
    found: list[Property] = []
    for kind in _KINDS:
        for index, name in enumerate(kind.names):
            choice = beaches if beaches and index < kind.by_the_beach else central
            found.append(_property(place, kind, name, next(words), choice[len(found) % len(choice)], index))
    return tuple(found)


def _property(place: Place, kind: _Kind, name: str, word: str, area: Area, index: int) -> Property:
    key = (place.id, word)

    def has(feature: str, odds: float) -> bool:
        # Dealt round the properties of a kind, so that every town has its share of each feature.
        count = len(kind.names)
        turn = index + int(draw(place.id, kind.dollars, feature) * count)
        return (turn % count + 0.5) / count < odds

    def stated(feature: str, odds: float) -> bool | None:
        return None if draw(*key, feature) < 0.2 else has(feature, odds)

    amenities = {Amenity.WIFI, *(one for one, odds in zip(_EXTRAS, kind.odds, strict=True) if has(one, odds))}
    amenities |= {Amenity.KITCHEN} if kind.kitchen else set()
    amenities |= {Amenity.BEACHFRONT} if area.beach else set()
    quality = between(-1, 1, *key, "quality")
    price = 1 + 0.045 * quality + between(-0.04, 0.04, *key, "price")
    return Property(
        name=name.format(word),
        word=word,
        area=area.name,
        position=_scattered(area, *key),
        stars=kind.stars,
        rating=round(kind.rating + 0.28 * quality, 1),
        room_type=kind.room_type,
        amenities=tuple(amenity for amenity in Amenity if amenity in amenities),
        allows_pets=stated("pets", 0.4),
        allows_children=False if kind.room_type is _DORMITORY else stated("children", 0.9),
        step_free=stated("steps", 0.8 if (kind.stars or 0) >= 3 else 0.4),
        dollars=kind.dollars * price * (1.08 if area.beach else 1),
    )


def _scattered(area: Area, *key: object) -> Position:
    # Close to the point by a beach, so as not to end up in the sea.
    degrees = between(0.2, 1, *key, "distance") * (0.06 if area.beach else 0.22) / KM_PER_DEGREE
    bearing = between(0, math.tau, *key, "bearing")
    lat, lon = area.position.lat, area.position.lon
    return Position(
        round(lat + degrees * math.cos(bearing), 5),
        round(lon + degrees * math.sin(bearing) / math.cos(math.radians(lat)), 5),
    )
