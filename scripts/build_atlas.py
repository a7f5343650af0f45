"""Rebuild providers/atlas/extract. docs/sources/atlas.md says what to install first.

Run it from the checkout as `python -m scripts.build_atlas`.
"""

import gzip
import sys
from collections import defaultdict
from collections.abc import Iterable

import airportsdata

from providers.atlas.spelling import name_key
from providers.atlas.tables import EXTRACT
from providers.atlas.towns import cell_key
from scripts.atlas.airfields import Airfield, read_airfields
from scripts.atlas.coast import Coast
from scripts.atlas.gazetteer import Gazetteer
from scripts.atlas.lines import ferry_rows, rail_rows
from scripts.atlas.records import Record
from scripts.atlas.roads import Roads


def write(table: str, rows: Iterable[Iterable[object]]) -> None:
    lines = sorted("\t".join(map(str, row)) for row in rows)
    (EXTRACT / f"{table}.tsv.gz").write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))
    print(f"{table}: {len(lines):,} rows")


def place_row(place: Record) -> tuple[object, ...]:
    return (
        place.id,
        place.name,
        "region" if place.kind == "qualifier" else place.kind,
        place.region,
        place.country,
        place.position.lat,
        place.position.lon,
        place.zone,
        place.population,
        f"{place.fame:.2f}",
        "y" * place.known,
        place.reach_km or "",
        place.landmass,
        " ".join(place.airports),
        " ".join(town.id for town in place.towns),
    )


def own_keys(place: Record) -> set[str]:
    return {name_key(name) for name in (place.name, *place.names)} - {""}


def alternate_keys(place: Record) -> set[str]:
    """GeoNames' other names, less airport codes and its lower-case transliterations of other scripts."""
    if not place.known:
        return set()
    names = (name for name in place.alternates if name and not name.isupper() and not name[0].islower())
    return {key for key in map(name_key, names) if len(key) > 3 or not key.isascii()}


def name_index(places: list[Record], airfields: list[Airfield]) -> dict[str, list[str]]:
    """Keys begin "," for a qualifier, ",," for its code and "@" for an airport. "~" marks an alternate."""
    index = defaultdict(list)
    for place in sorted(places, key=lambda place: (-place.fame, place.id)):
        if place.kind != "qualifier":
            for key in own_keys(place):
                index[key].append(place.id)
            for key in alternate_keys(place) - own_keys(place):
                index[key].append(f"~{place.id}")
        if place.kind != "town":
            for key in own_keys(place):
                index[f",{key}"].append(place.id)
        for code in place.codes:
            index[f",,{name_key(code)}"].append(place.id)
    towns = {airfield.code: airfield.town for airfield in airfields if airfield.town}
    for code, metro in airportsdata.load_iata_macs().items():
        if served := [towns[member] for member in metro["airports"] if member in towns]:
            towns.setdefault(code, max(served, key=lambda town: town.fame))
    return index | {f"@{code}": [town.id] for code, town in towns.items()}


def main() -> None:
    gazetteer = Gazetteer()
    airfields = read_airfields(gazetteer)
    places = gazetteer.finish()
    roads = Roads(gazetteer, Coast())
    for place in places:
        place.landmass = roads.landmass(place.position, place.country)
    for airfield in airfields:
        airfield.landmass = roads.airport_landmass(airfield)
    write("roads", roads.rows())
    write("rail", rail_rows(gazetteer, roads))
    write("ferries", ferry_rows(gazetteer, roads))
    cells = defaultdict(list)
    for place in places:
        if place.kind == "town" or place.id.startswith("island-"):
            cells[cell_key(place.position.lat, place.position.lon)].append(place.id)
    write("places", map(place_row, places))
    write("names", ((key, " ".join(ids)) for key, ids in name_index(places, airfields).items()))
    write("known", {(key,) for place in places if place.known for key in own_keys(place)})
    write("cells", ((key, " ".join(ids)) for key, ids in cells.items()))
    write(
        "airports",
        (
            (a.code, a.name, a.city, a.country, a.position.lat, a.position.lon, a.zone, a.size, a.landmass)
            for a in airfields
        ),
    )
    if gazetteer.missing:
        sys.exit(f"The written files name places that GeoNames lacks: {'; '.join(gazetteer.missing)}")


if __name__ == "__main__":
    main()
