"""What the map draws for each day: pins, ways across town, and arcs between cities."""

import json
import math
from collections.abc import Sequence
from typing import Any

from providers.geo import Position
from trips.planning.plan import Kind, Plan
from trips.views.timeline import Day, Entry, stay_before

ARC_STEPS = 32
Point = tuple[float, float]


class Pen:
    """Keeps each longitude next to the one before, so that a trip across the date line stays in one piece."""

    def __init__(self) -> None:
        self._lon: float | None = None

    def to(self, position: Position) -> Point:
        turns = 0 if self._lon is None else round((self._lon - position.lon) / 360)
        self._lon = position.lon + 360 * turns
        return round(position.lat, 5), round(self._lon, 5)


def great_circle(start: Position, end: Position) -> list[Position]:
    """The shortest way over the globe, as points from one end to the other."""
    a, b = _vector(start), _vector(end)
    angle = math.acos(max(-1, min(1, sum(p * q for p, q in zip(a, b, strict=True)))))
    if math.sin(angle) < 1e-6:  # one place, or opposite ones, between which no way is the shortest
        return [start, end]
    points = []
    for step in range(1, ARC_STEPS):
        gone = angle * step / ARC_STEPS
        x, y, z = (p * math.sin(angle - gone) + q * math.sin(gone) for p, q in zip(a, b, strict=True))
        points.append(Position(math.degrees(math.atan2(z, math.hypot(x, y))), math.degrees(math.atan2(y, x))))
    return [start, *points, end]


def _vector(position: Position) -> tuple[float, float, float]:
    lat, lon = math.radians(position.lat), math.radians(position.lon)
    return math.cos(lat) * math.cos(lon), math.cos(lat) * math.sin(lon), math.sin(lat)


def scenes(plan: Plan, days: Sequence[Day], ideas: Sequence[Entry]) -> str:
    """JSON for static/js/map.js, by the id of the section that lists the same things."""
    pen = Pen()
    drawn = {f"day-{day.date}": _day(plan, day, pen) for day in days}
    drawn["ideas"] = {"pins": [_pin(idea, at, pen) for idea in ideas if (at := idea.on_map)]}
    return json.dumps(drawn, separators=(",", ":"))


def _day(plan: Plan, day: Day, pen: Pen) -> dict[str, Any]:
    pins, ways, arcs = [], [], []
    woken = stay_before(plan, day.date)
    if woken and woken.position and all(entry.item.id != woken.id for entry in day.entries):
        pins.append(_pin(Entry(woken), woken.position, pen))
    for entry in day.entries:
        item = entry.item
        if entry.way and not any(spot.restricted for spot in entry.way):
            ways.append({"key": entry.key, "path": [pen.to(spot.position) for spot in entry.way]})
        if position := entry.on_map:
            pins.append(_pin(entry, position, pen))
        origin, destination = item.origin, item.destination
        if entry.part == "whole" and origin and destination and origin.position and destination.position:
            path = [pen.to(point) for point in great_circle(origin.position, destination.position)]
            arcs.append({"key": entry.key, "path": path, "ends": [origin.name, destination.name]})
    stop = plan.stop_on(day.date)
    town = pen.to(stop.place.position) if stop and stop.place.position else None
    return {"pins": pins, "ways": ways, "arcs": arcs, "town": town}


def _pin(entry: Entry, position: Position, pen: Pen) -> dict[str, Any]:
    return {
        "key": entry.key,
        "title": entry.item.title,
        "label": entry.number or "",
        "stay": entry.item.kind is Kind.STAY,
        "at": pen.to(position),
    }
