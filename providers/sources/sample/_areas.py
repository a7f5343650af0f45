"""The real neighbourhoods in which sample stays stand."""

import csv
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from providers.geo import Position
from providers.places import Place

# Tells a place from its namesakes, while leaving room for a large island.
SAME_PLACE_KM = 100


@dataclass(frozen=True)
class Area:
    name: str
    position: Position
    beach: bool = False


def areas_of(place: Place) -> list[Area]:
    listed = _table().get((place.name, place.country), [])
    if listed and listed[0].position.km_to(place.position) <= SAME_PLACE_KM:
        return listed
    return [Area("Town centre", place.position)]


@cache
def _table() -> dict[tuple[str, str], list[Area]]:
    """Model-written. A place may go by several names, with a slash between them."""
    table = defaultdict(list)
    with Path(__file__).with_name("areas.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            area = Area(row["area"], Position(float(row["lat"]), float(row["lon"])), row["kind"] == "beach")
            for name in row["place"].split("/"):
                table[name, row["country"]].append(area)
    return dict(table)
