"""The extract's files: sorted lines, searched by bisection and parsed only when asked for."""

import gzip
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from threading import Lock

from providers.geo import Position
from providers.places import Place, PlaceKind

EXTRACT = Path(__file__).parent / "extract"
_loading = Lock()


@cache
def _read(table: str) -> bytes:
    """Left whole, because a string for each line takes much more memory."""
    return gzip.decompress((EXTRACT / f"{table}.tsv.gz").read_bytes())


def _content(table: str) -> bytes:
    with _loading:
        return _read(table)


def lines(table: str) -> list[str]:
    return _content(table).decode().split("\n")


def rows(table: str) -> Iterator[list[str]]:
    return (line.split("\t") for line in lines(table))


def row(table: str, key: str) -> list[str] | None:
    """The fields that follow this key."""
    content, wanted = _content(table), f"{key}\t".encode(errors="surrogatepass")
    low, high = 0, len(content)
    while low < high:
        start = content.rfind(b"\n", 0, (low + high) // 2) + 1
        end = content.find(b"\n", start)
        line = content[start:] if end < 0 else content[start:end]
        if line.startswith(wanted):
            return line.decode().split("\t")[1:]
        low, high = (start + len(line) + 1, high) if line < wanted else (low, start)
    return None


@dataclass(frozen=True, slots=True)
class Entry:
    """A place, with what the atlas knows of it besides."""

    place: Place
    fame: float  # about the logarithm of how often a traveller means it
    known: bool  # large, well known, or with an airport of its own
    reach_km: float  # of an island or an informal region, around each of its towns
    landmass: int
    airports: tuple[str, ...]  # only where distance would mislead
    towns: tuple[str, ...]  # ids, best first


@lru_cache(maxsize=8192)
def entry(place_id: str) -> Entry | None:
    if not (fields := row("places", place_id)):
        return None
    name, kind, region, country, lat, lon, zone, people, fame, known, reach, landmass, airports, towns = (
        fields
    )
    place = Place(
        id=place_id,
        name=name,
        kind=PlaceKind(kind),
        region=region,
        country=country,
        position=Position(float(lat), float(lon)),
        zone=zone,
        population=int(people),
    )
    served_by, highlights = tuple(airports.split()), tuple(towns.split())
    return Entry(place, float(fame), bool(known), float(reach or 0), int(landmass), served_by, highlights)


def entries(ids: Iterable[str]) -> list[Entry]:
    return [found for place_id in ids if (found := entry(place_id))]


def get(place_id: str) -> Place | None:
    return found.place if (found := entry(place_id)) else None
