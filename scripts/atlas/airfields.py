"""The airports with scheduled flights, and the town of each."""

import csv
import gzip
import re
from dataclasses import dataclass

import airportsdata

from providers.atlas.spelling import name_key
from providers.geo import Position
from scripts.atlas.gazetteer import Gazetteer
from scripts.atlas.inputs import packaged, written
from scripts.atlas.records import Record

_SIZES = {"small_airport": 0, "medium_airport": 1, "large_airport": 2}


@dataclass(kw_only=True)
class Airfield:
    code: str
    name: str
    city: str
    country: str
    position: Position
    zone: str
    size: int
    town: Record | None
    landmass: int = 0


def read_airfields(gazetteer: Gazetteer) -> list[Airfield]:
    lists = {line[0]: line[1].split() for line in written("airports") if len(line) == 2}
    with gzip.open(
        packaged("ourairports", "ourairports/data/airports.csv.gz"), "rt", encoding="utf-8"
    ) as file:
        flagged = [row for row in csv.DictReader(file) if row["scheduled_service"] == "yes"]
    sizes = {row["iata_code"]: _SIZES[row["type"]] for row in flagged if row["type"] in _SIZES}
    # airportsdata counts Puerto Rico and the Virgin Islands as the United States; GeoNames does not.
    countries = {row["iata_code"]: row["iso_country"] for row in flagged}
    municipalities = {row["iata_code"]: row["municipality"] for row in flagged}
    for size, name in enumerate(("also_served", "medium", "major"), start=1):
        sizes |= {code: max(size, sizes.get(code, 0)) for code in lists[name]}
    airfields = {}
    for code, facts in airportsdata.load("IATA").items():
        if (
            code in sizes
            and code not in lists["not_served"]
            and facts["country"] not in lists["closed_skies"]
        ):
            position = Position(round(facts["lat"], 4), round(facts["lon"], 4))
            country = countries.get(code, facts["country"])
            town = _town(
                gazetteer,
                position,
                country,
                [facts["city"], municipalities.get(code, "")],
                facts["name"],
            )
            airfields[code] = Airfield(
                code=code,
                name=facts["name"],
                city=town.name if town else facts["city"] or facts["name"],
                country=country,
                position=position,
                zone=facts["tz"],
                size=sizes[code],
                town=town,
            )
    for country, name, codes in (line for line in written("airports") if len(line) == 3):
        if place := gazetteer.lookup(country, name):
            place.airports = [code for code in codes.split() if code in airfields]
    for airfield in airfields.values():
        if airfield.town:
            airfield.town.has_airport = True
    for metro in sorted(
        (town for town in gazetteer.towns if town.airports), key=lambda town: town.population
    ):
        for airfield in (airfields[code] for code in metro.airports):
            near = metro.population > 1_000_000 and metro.position.km_to(airfield.position) < 65
            if near and (airfield.town is None or airfield.town.population * 8 < metro.population):
                airfield.town, airfield.city = metro, metro.name
    return list(airfields.values())


def _town(
    gazetteer: Gazetteer, position: Position, country: str, cities: list[str], title: str
) -> Record | None:
    """The best-known town that the airport is named for, or else the best-known one close by."""
    towns = [
        t for t in gazetteer.around(position) if t.country == country and position.km_to(t.position) < 70
    ]
    parts = {part.strip() for city in cities for part in [city, *re.split(r"[/,(-]", city)]} - {""}
    keys, words = {name_key(part) for part in parts}, f" {name_key(title)} "
    named = [
        town
        for town in towns
        if (key := name_key(town.name)) in keys
        or (town.fame > 5 and (f" {key} " in words or not parts.isdisjoint(town.alternates)))
    ]
    close = [town for town in towns if position.km_to(town.position) < 20]
    return max(named or close, key=lambda town: town.fame, default=None)
