"""Sights and restaurants from OpenStreetMap, through Overpass. Opt-in: see docs/sources/overpass.md."""

import math
import re
import threading
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from django.utils import timezone

from providers import outbound
from providers.facts import Remark
from providers.geo import Position
from providers.money import Money
from providers.offers import Diet, Experience, Receipt
from providers.places import Place
from providers.queries import ExperienceQuery
from providers.sources import inventory
from providers.sources.base import SourceError, offer_id
from providers.sources.keeping import kept
from providers.sources.merging import likeness
from providers.sources.open_places import KINDS, RESTAURANT, answering, ranked, valid_hours
from providers.sources.written_prices import read_price

Tags = Mapping[str, str]

NAME = "overpass"
CREDIT = "© OpenStreetMap contributors (ODbL)"
_SERVER_SECONDS = 25
_QUEUE_SECONDS = 15  # for which the server may hold a request before it starts
_NOTABLE = 4.0
_BUSY = "Overpass is busy. Try again in a minute."
_one_at_a_time = threading.Lock()

# Each has its own limit, because Overpass cuts a list off by id and not by merit.
_SELECTIONS = (
    ('[tourism~"^(museum|attraction|zoo|aquarium|theme_park|viewpoint|gallery)$"][wikidata]', 1.0, 800),
    ('[tourism~"^(museum|viewpoint)$"][!wikidata]', 0.5, 100),
    ('[historic~"^(castle|fort|palace|ruins|archaeological_site|monument)$"][wikipedia]', 1.0, 150),
    ('[leisure~"^(park|garden)$"][wikipedia]', 0.5, 100),
    ('[amenity~"^(place_of_worship|marketplace)$"][wikipedia]', 0.5, 200),
    ("[amenity=restaurant][opening_hours][cuisine]", 0.2, 300),
)
_KIND_KEYS = ("tourism", "historic", "leisure", "amenity", "natural")
# The first that fits wins, so that a castle that is also an attraction is a castle.
_KIND_OF_VALUE = {
    **{value: value for value in ("museum", "gallery", "zoo", "aquarium", "palace", "castle", "ruins")},
    "theme_park": "theme park",
    "fort": "castle",
    "archaeological_site": "ruins",
    "place_of_worship": "temple",
    "marketplace": "market",
    "restaurant": RESTAURANT,
    **{value: value for value in ("garden", "park", "beach", "viewpoint", "monument")},
    "attraction": "landmark",
}
_KIND_OF_RELIGION = {"christian": "church", "muslim": "mosque", "jewish": "synagogue"}
_OTHER_NAMES = ("name", "alt_name", "official_name", "short_name", "int_name")


class Overpass:
    name = NAME
    synthetic = False

    def search(self, query: ExperienceQuery) -> Sequence[Experience | Remark]:
        place = query.place
        if not place.is_base:
            return []
        everything, unreadable = kept(NAME, place.id, lambda: _read(_elements(_statements(place)), place))
        return [*answering(query, everything), *inventory.skipped(unreadable)]

    def probe(self) -> str:
        found = _elements("nwr(48.855,2.32,48.865,2.345)[tourism=museum][name];out tags center 3;")
        if not found:
            raise SourceError("Overpass answered, but found no museum in central Paris.")
        return f"{len(found)} museums in central Paris"


def _statements(place: Place) -> str:
    km = 5 if 0 < place.population < 200_000 else 10
    return "".join(
        f"nwr({_box(place.position, km * share)}){tags}[name];out tags center {limit};"
        for tags, share, limit in _SELECTIONS
    )


def _box(centre: Position, km: float) -> str:
    """South, west, north, east. A box is much cheaper for the server than a circle."""
    up = km / 111
    across = up / max(0.1, math.cos(math.radians(centre.lat)))
    west, east = max(-180, centre.lon - across), min(180, centre.lon + across)
    return f"{centre.lat - up:.4f},{west:.4f},{centre.lat + up:.4f},{east:.4f}"


def _elements(statements: str) -> list[Any]:
    if not _one_at_a_time.acquire(timeout=_SERVER_SECONDS):
        raise SourceError(_BUSY)
    try:
        reply = outbound.request(
            NAME,
            "POST",
            "/api/interpreter",
            data={"data": f"[out:json][timeout:{_SERVER_SECONDS}];{statements}"},
            timeout=_SERVER_SECONDS + _QUEUE_SECONDS,
        )
    finally:
        _one_at_a_time.release()
    if reply.status == 429:
        raise SourceError(_BUSY)
    if reply.status == 406:
        raise SourceError("Overpass didn't accept how Voyager names itself. Set VOYAGER_CONTACT.")
    if reply.status != 200:
        raise SourceError(f"Overpass refused the request (error {reply.status}).")
    match reply.json():
        case {"remark": str(remark)} if "error" in remark.lower():  # with status 200, and part of the list
            raise SourceError("Overpass gave up before it had finished. Try again later.")
        case {"elements": list(elements)}:
            return elements
    raise inventory.misshapen("Overpass")


def _read(elements: Sequence[Any], place: Place) -> tuple[list[Experience], int]:
    now = timezone.now()
    read, unreadable = inventory.read_each(elements, lambda element: _scored(element, place, now), "Overpass")
    # A place is often mapped twice, as a point and as an outline, and a chain has many branches.
    distinct: list[tuple[float, Experience]] = []
    namesakes: defaultdict[str, list[Experience]] = defaultdict(list)
    for score, experience in sorted(filter(None, read), key=lambda pair: -pair[0]):
        keys = (experience.name.casefold(), experience.reference)
        others = [other for key in keys for other in namesakes[key]]
        if not any(
            other.category == experience.category == RESTAURANT or likeness(other, experience)
            for other in others
        ):
            distinct.append((score, experience))
            for key in keys:
                namesakes[key].append(experience)
    return ranked(distinct, notable=_NOTABLE), unreadable


def _scored(element: Any, place: Place, now: datetime) -> tuple[float, Experience] | None:
    if element["type"] not in ("node", "way", "relation"):
        raise ValueError("Not an element of the map.")
    path = f"{element['type']}/{int(element['id'])}"
    tags = {key: inventory.text(value, 300) for key, value in inventory.part(element, "tags").items()}
    kind = KINDS.get(_kind(tags))
    name = (tags.get("name:en") or tags.get("name", ""))[:120]
    if kind is None or not name or _is_shut(tags):
        return None
    at = inventory.part(element, "center") or element
    page = f"https://www.openstreetmap.org/{path}"
    aliases = dict.fromkeys(alias.strip() for key in _OTHER_NAMES for alias in tags.get(key, "").split(";"))
    cuisines = (each.strip().lower().replace("_", " ") for each in re.split("[;,]", tags.get("cuisine", "")))
    eating = kind.category == RESTAURANT
    wikidata = tags.get("wikidata", "")
    experience = Experience(
        id=offer_id("x", NAME, path),
        receipt=Receipt(source=NAME, fetched_at=now, estimated=True, url=page),
        link=inventory.link(tags.get("website") or tags.get("contact:website")) or page,
        reference=wikidata if re.fullmatch(r"Q\d+", wikidata) else path,
        name=name,
        aliases=tuple(alias for alias in aliases if alias and alias != name)[:5],
        description=tags.get("description:en", ""),
        category=kind.category,
        place_id=place.id,
        position=inventory.position({"latitude": at.get("lat"), "longitude": at.get("lon")}),
        interests=(KINDS["gallery"] if tags.get("museum") == "art" else kind).interests,
        minutes=kind.minutes,
        price=None if eating else _price(tags, place),
        opening_hours=valid_hours(tags.get("opening_hours", "")),
        indoor=kind.indoor,
        step_free={"yes": True, "designated": True, "no": False}.get(tags.get("wheelchair", "")),
        book_ahead=tags.get("reservation") in ("required", "recommended"),
        diets=_diets(tags) if eating else (),
        cuisines=tuple(filter(None, cuisines))[:4] if eating else (),
        credits=(CREDIT,),
    )
    return _score(tags, experience), experience


def _kind(tags: Tags) -> str:
    values = {tags.get(key) for key in _KIND_KEYS}
    if "restaurant" in values and "museum" not in values:
        return RESTAURANT
    if values & {"hotel", "hostel"} or ("gallery" in values and "wikidata" not in tags):  # a dealer's
        return ""
    kind = next((kind for value, kind in _KIND_OF_VALUE.items() if value in values), "")
    if kind == "temple":
        return _KIND_OF_RELIGION.get(tags.get("religion", ""), kind if "religion" in tags else "landmark")
    return "monument" if kind == "landmark" and "memorial" in values else kind


def _is_shut(tags: Tags) -> bool:
    return (
        tags.get("access") in ("private", "no")
        or tags.get("opening_hours", "").lower() in ("closed", "off")
        or "yes" in (tags.get("disused"), tags.get("abandoned"))
    )


def _price(tags: Tags, place: Place) -> Money | None:
    if "fee:conditional" in tags:
        return None
    return read_price("free" if tags.get("fee") == "no" else tags.get("charge", ""), place.country)


def _diets(tags: Tags) -> tuple[Diet, ...]:
    served = {diet for diet in Diet if tags.get(f"diet:{diet}") in ("yes", "only")}
    return tuple(
        diet for diet in Diet if diet in served or (diet is Diet.VEGETARIAN and Diet.VEGAN in served)
    )


def _score(tags: Tags, experience: Experience) -> float:
    """The map has no ratings. The languages that a place is named in say most about its fame."""
    return (
        math.log2(1 + sum(key.startswith("name:") for key in tags))
        + 1.0 * ("wikidata" in tags)
        + 0.5 * ("wikipedia" in tags)
        + 1.0 * (tags.get("tourism") in ("attraction", "museum", "zoo", "aquarium"))
        + 0.5 * ("heritage" in tags)
        + 1.0 * bool(experience.opening_hours)
        + min(len(tags), 25) / 25
        - 1.0 * (experience.minutes <= 30)
        - 3.0 * ("brand" in tags or "brand:wikidata" in tags)
    )
