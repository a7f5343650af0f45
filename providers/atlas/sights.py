"""The starter sights: model-written and unverified, one file a city. See docs/sources/starter-sights.md."""

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import urlencode

from providers import atlas
from providers.geo import Position
from providers.money import Money
from providers.offers import Experience, Receipt
from providers.places import Place
from providers.queries import Interest
from providers.sources.base import offer_id

RECEIPT = Receipt(source="starter", estimated=True)

_FOLDER = Path(__file__).with_name("starter_sights")
_FLAGS = {"in", "out", "book", "level", "steps", "trip"}


@dataclass(frozen=True, kw_only=True)
class Activity:
    name: str
    synonyms: tuple[str, ...]
    category: str
    interest: Interest
    minutes: int
    dollars: int  # for one adult, in a typical Western European city
    indoor: bool | None


def starter_cities() -> tuple[Place, ...]:
    return tuple(place for place, _, _ in _index().values())


def starter_sights(place: Place) -> tuple[Experience, ...]:
    """The most prominent first. Empty for a place that has none."""
    return _load(place.id) if place.id in _index() else ()


@cache
def starter_activities() -> tuple[Activity, ...]:
    return tuple(
        Activity(
            name=row["name"],
            synonyms=tuple(row["synonyms"].split(";")),
            category=row["category"],
            interest=Interest(row["interest"]),
            minutes=int(row["minutes"]),
            dollars=int(row["dollars"]),
            indoor=_known(set(row["flags"].split()), yes="in", no="out"),
        )
        for row in _rows(_FOLDER / "_activities.psv")
    )


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="|", quoting=csv.QUOTE_NONE))


@cache
def _index() -> dict[str, tuple[Place, str, str]]:
    """Each city's place, file name and currency, by the id of the place."""
    index = {}
    for row in _rows(_FOLDER / "_cities.psv"):
        match = atlas.find(row["place"])
        place = match.place if match else None
        if place is None:
            raise ValueError(f"The atlas can't tell which place {row['place']!r} is.")
        index[place.id] = (place, row["file"], row["currency"])
    return index


@cache
def _load(place_id: str) -> tuple[Experience, ...]:
    place, file, currency = _index()[place_id]
    sights = (_sight(row, place, currency) for row in _rows(_FOLDER / f"{file}.psv"))
    return tuple(sorted(sights, key=lambda sight: -sight.prominence))


def _sight(row: dict[str, str], place: Place, currency: str) -> Experience:
    name, flags = row["name"], set(row["flags"].split())
    # The csv module puts surplus columns under None, and gives None for missing ones.
    if None in row or not row["description"] or flags - _FLAGS:
        raise ValueError(f"The starter sight {name!r} has an unknown flag or the wrong number of columns.")
    lat, lon = map(float, row["position"].split(","))
    search = name if "trip" in flags else f"{name} {place.name}"
    return Experience(
        id=offer_id("x", place.id, name),
        receipt=RECEIPT,
        link=f"https://en.wikipedia.org/w/index.php?{urlencode({'search': search})}",
        name=name,
        aliases=tuple(filter(None, row["aliases"].split(";"))),
        description=row["description"],
        category=row["category"],
        place_id=place.id,
        position=Position(lat, lon),
        interests=tuple(map(Interest, row["interests"].split())),
        prominence=int(row["prominence"]),
        minutes=int(row["minutes"]),
        price=Money.of(row["price"], currency) if row["price"] else None,
        opening_hours=row["hours"] or None,
        indoor=_known(flags, yes="in", no="out"),
        step_free=_known(flags, yes="level", no="steps"),
        book_ahead="book" in flags,
        day_trip="trip" in flags,
    )


def _known(flags: set[str], *, yes: str, no: str) -> bool | None:
    return yes in flags if flags & {yes, no} else None
