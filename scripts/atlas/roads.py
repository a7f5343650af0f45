"""A coarse road network: neighbouring towns are joined wherever the line between them stays on land."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from providers.atlas.towns import cell_key
from providers.geo import Position
from scripts.atlas.airfields import Airfield
from scripts.atlas.coast import Coast, Groups
from scripts.atlas.gazetteer import Gazetteer
from scripts.atlas.inputs import items, point, written
from scripts.atlas.records import Record

JUNCTIONS_PER_DEGREE = 2
SECTORS = 8
LONGEST_ROAD_KM = 450
BRIDGE_KM = 2.5  # water no wider than this is taken to have a bridge


def _crosses(a: Position, b: Position, c: Position, d: Position) -> bool:
    def side(p: Position, q: Position, r: Position) -> bool:
        return (q.lon - p.lon) * (r.lat - p.lat) > (q.lat - p.lat) * (r.lon - p.lon)

    return side(a, b, c) != side(a, b, d) and side(c, d, a) != side(c, d, b)


class Roads:
    def __init__(self, gazetteer: Gazetteer, coast: Coast) -> None:
        self._gazetteer, self._coast = gazetteer, coast
        rules = defaultdict(list)
        for rule, *fields in written("roads"):
            rules[rule].append(fields)
        self._barriers = [pair for _, line in rules["barrier"] for pair in pairwise(map(point, items(line)))]
        self._roadless = [(country, *map(float, box.split())) for country, box in rules["roadless"]]
        self._sealed = set(items(rules["sealed"][0][0]))
        self._borders = {
            frozenset((code, other))
            for code, facts in gazetteer.countries.items()
            for other in facts["neighbours"].split(",")
        } | {frozenset(pair.split()) for pair in items(rules["open"][0][0])}
        self._borders -= {frozenset(pair.split()) for pair in items(rules["closed"][0][0])}
        self._piece = {town: coast.piece(town.position) for town in gazetteer.towns}
        self._islands = {self._piece[town] for town in self._towns(items(rules["island"][0][0]))}

        # One junction for each half-degree square of each country and piece of land.
        self.junctions: list[Record] = []
        self._junction_of: dict[Record, int] = {}
        self._in_cell: dict[str, list[int]] = defaultdict(list)
        self._add_junctions()
        self._roads: dict[int, set[int]] = defaultdict(set)
        self._joined = Groups()
        for junction in range(len(self.junctions)):
            self._join_neighbours(junction)
        self._bridge_narrows()
        for ends in rules["link"]:
            if len(towns := self._towns(ends)) == 2:
                self._join(*(self._junction_of[town] for town in towns))
        self._join_strays()

    def _towns(self, titles: list[str]) -> list[Record]:
        return [town for title in titles if (town := self._gazetteer.lookup(title[:2], title[3:]))]

    def _add_junctions(self) -> None:
        squares: dict[tuple[object, ...], int] = {}
        for town in sorted(self._gazetteer.towns, key=lambda town: -town.fame):
            lat, lon = town.position.lat, town.position.lon
            square = (lat * JUNCTIONS_PER_DEGREE // 1, lon * JUNCTIONS_PER_DEGREE // 1)
            junction = squares.setdefault((*square, town.country, self._piece[town]), len(self.junctions))
            self._junction_of[town] = junction
            if junction == len(self.junctions):
                self.junctions.append(town)
                self._in_cell[cell_key(lat, lon)].append(junction)

    def _near(self, position: Position, degrees: int) -> list[tuple[float, int]]:
        across = min(20, math.ceil(degrees / max(0.05, math.cos(math.radians(position.lat)))))
        return sorted(
            (position.km_to(self.junctions[junction].position), junction)
            for north in range(-degrees, degrees + 1)
            for east in range(-across, across + 1)
            for junction in self._in_cell.get(cell_key(position.lat + north, position.lon + east), ())
        )

    def _join(self, a: int, b: int) -> None:
        if a != b:
            self._roads[a].add(b)
            self._roads[b].add(a)
            self._joined.join(a, b)

    def _has_roads(self, town: Record) -> bool:
        return not any(
            town.country == country
            and south <= town.position.lat <= north
            and west <= town.position.lon <= east
            for country, south, west, north, east in self._roadless
        )

    def _may_join(self, a: Record, b: Record) -> bool:
        countries = frozenset((a.country, b.country))
        return (
            (len(countries) == 1 or (countries in self._borders and not countries & self._sealed))
            and self._has_roads(a)
            and self._has_roads(b)
            and not any(_crosses(a.position, b.position, *barrier) for barrier in self._barriers)
        )

    def _sea_km(self, a: Position, b: Position) -> float:
        km = a.km_to(b)
        steps = max(2, round(km))
        north, east = (b.lat - a.lat) / steps, ((b.lon - a.lon + 180) % 360 - 180) / steps
        wet = sum(
            not self._coast.is_land(a.lat + north * step, a.lon + east * step) for step in range(1, steps)
        )
        return wet * km / steps

    def _join_neighbours(self, junction: int) -> None:
        """To the nearest junction in each direction."""
        here = self.junctions[junction]
        squeeze = math.cos(math.radians(here.position.lat))
        near = self._near(here.position, 1)
        if len(near) < 20:
            near = self._near(here.position, 4)
        tried: set[int] = set()
        for km, other in near[1:60]:
            there = self.junctions[other]
            north, east = there.position.lat - here.position.lat, there.position.lon - here.position.lon
            sector = round(math.atan2(north, east * squeeze) / math.tau * SECTORS) % SECTORS
            if sector in tried or km > LONGEST_ROAD_KM or self._piece[there] != self._piece[here]:
                continue
            tried.add(sector)
            if self._may_join(here, there) and self._sea_km(here.position, there.position) <= max(
                5, 0.07 * km
            ):
                self._join(junction, other)

    def _bridge_narrows(self) -> None:
        """Manhattan, Montreal and a thousand other islands that nobody thinks of as islands."""
        size: dict[int, int] = defaultdict(int)
        for piece in self._piece.values():
            size[piece] += 1
        for town, piece in self._piece.items():
            if size[piece] > 2000 or piece in self._islands:
                continue
            for other in self._gazetteer.around(town.position):
                if (
                    self._piece[other] != piece
                    and self._piece[other] not in self._islands
                    and other.country == town.country
                    and town.km_to(other) <= 15
                    and self._sea_km(town.position, other.position) <= BRIDGE_KM
                    and self._may_join(town, other)
                ):
                    self._join(self._junction_of[town], self._junction_of[other])

    def _join_strays(self) -> None:
        """Round bays and fjords, where every straight line gets wet."""
        gaps = [
            (km, junction, other)
            for junction, here in enumerate(self.junctions)
            if len(self._roads[junction]) < 4
            for km, other in self._near(here.position, 2)[:25]
            if (there := self.junctions[other]).country == here.country
            and self._piece[there] == self._piece[here]
        ]
        for _, a, b in sorted(gaps):
            if self._joined.root(a) != self._joined.root(b) and self._may_join(
                self.junctions[a], self.junctions[b]
            ):
                self._join(a, b)

    def _on_same_piece(self, position: Position, country: str) -> int | None:
        piece = self._coast.piece(position)
        for degrees in (1, 6):
            for _, junction in self._near(position, degrees):
                town = self.junctions[junction]
                if town.country == country and self._piece[town] == piece:
                    return self._joined.root(junction)
        return None

    def landmass(self, position: Position, country: str) -> int:
        """The same number for all points that roads join."""
        found = self._on_same_piece(position, country)
        return len(self.junctions) + self._coast.piece(position) if found is None else found

    def airport_landmass(self, airfield: Airfield) -> int:
        """An airport on land of its own, like Kansai, has a causeway to its town."""
        town, found = airfield.town, self._on_same_piece(airfield.position, airfield.country)
        alone = found is None or not (self._roads[found] or self.junctions[found].known)
        if town and (alone or not self._has_roads(town)):
            return self.landmass(town.position, town.country)
        return self.landmass(airfield.position, airfield.country)

    def rows(self) -> Iterator[tuple[object, ...]]:
        for junction, town in enumerate(self.junctions):
            if roads := self._roads[junction]:
                lat, lon = round(town.position.lat, 2), round(town.position.lon, 2)
                yield (
                    junction,
                    lat,
                    lon,
                    town.country,
                    self._joined.root(junction),
                    " ".join(map(str, sorted(roads))),
                )
