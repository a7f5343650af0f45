"""The written railway lines and ferries, with their stops looked up."""

import re
from collections.abc import Iterator

from scripts.atlas.gazetteer import Gazetteer
from scripts.atlas.inputs import items, written
from scripts.atlas.roads import Roads


def _stop(gazetteer: Gazetteer, roads: Roads, country: str, name: str) -> str:
    """As providers.atlas.roads.Point reads it. A stop need not be large enough for the atlas."""
    if not (town := gazetteer.lookup(country, name)):
        return ""
    land = roads.landmass(town.position, country)
    return f"{name.partition('/')[0]}|{town.position.lat}|{town.position.lon}|{country}|{land}"


def rail_rows(gazetteer: Gazetteer, roads: Roads) -> Iterator[tuple[object, ...]]:
    for line, (service, cents, route) in enumerate(written("rail")):
        stops, country = [], ""
        for title in items(route)[::2]:
            if re.match("[A-Z]{2} ", title):
                country, title = title[:2], title[3:]
            stops.append(_stop(gazetteer, roads, country, title))
        for start, minutes, end in zip(stops[:-1], items(route)[1::2], stops[1:], strict=True):
            yield line, service, cents, start, end, minutes


def ferry_rows(gazetteer: Gazetteer, roads: Roads) -> Iterator[tuple[object, ...]]:
    for one, other, minutes, dollars, cars in written("ferries"):
        yield *(_stop(gazetteer, roads, port[:2], port[3:]) for port in (one, other)), minutes, dollars, cars
