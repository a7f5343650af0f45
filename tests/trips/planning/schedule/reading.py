"""Sights to schedule, and ways to read the result."""

from collections import defaultdict

from providers.geo import Position
from tests.trips.planning.builders import BARCELONA, NOW, day, sight
from trips.planning.checks import check
from trips.planning.findings import Level, Rule
from trips.planning.plan import Kind

CATEGORIES = ("museum", "church", "park", "market", "landmark")
TIMING = {Rule.CLOSED, Rule.OVERLAP, Rule.TRAVEL_TIME, Rule.AIRPORT_MARGIN, Rule.WRONG_PLACE}


def sights(count, place=BARCELONA, **fields):
    """Middling ones, on a grid of 600 m in the middle of town."""
    return [
        sight(
            f"{place.name} sight {n}",
            place,
            **{
                "position": Position(place.position.lat + n % 5 * 0.005, place.position.lon + n // 5 * 0.007),
                "category": CATEGORIES[n % 5],
                "prominence": 3,
                "opening_hours": "09:00-19:00",
                **fields,
            },
        )
        for n in range(count)
    ]


def by_day(plan, kind=Kind.VISIT):
    days = defaultdict(list)
    for item in sorted(plan.of_kind(kind), key=lambda item: item.start):
        days[item.first_day].append(item)
    return days


def on(plan, when):
    return sorted(
        (i for i in plan.items if i.is_activity and i.first_day == day(when)), key=lambda i: i.start
    )


def times(plan):
    return {item.id: item.start for item in plan.of_kind(Kind.VISIT)}


def clock(instant):
    return f"{instant:%H:%M}"


def faults(plan):
    """What the checker holds against the days."""
    return [
        finding.message
        for finding in check(plan, now=NOW)
        if (finding.level is Level.ERROR and finding.rule in {*TIMING, Rule.REQUIREMENT})
        or (
            finding.level is Level.WARNING
            and finding.rule in {*TIMING - {Rule.CLOSED}, Rule.TOO_FULL, Rule.DUPLICATE}
        )
    ]
