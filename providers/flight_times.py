"""Rules of thumb for how a pair of airports is flown, for use before any flight has been found."""

import math
from datetime import datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo

from providers.atlas import airport_size
from providers.places import Airport

GROUND_MINUTES = 45  # taxiing, climb and approach
CRUISE_KMH = 865
WESTERLY_KMH = 55
CONNECTION_MINUTES = 150  # the wait, a second take-off and the detour

# The longest usual nonstop, by the sizes of the smaller and the larger airport.
_NONSTOP_KM = {(1, 1): 250, (1, 2): 700, (1, 3): 1500, (2, 2): 2000, (2, 3): 4500, (3, 3): 12500}
# From this many hours on the clock, flight and time difference together, one lands so many days later.
_DAYS_LATER = ((56, 3), (32, 2), (9.5, 1), (-13.5, 0))


def flight_minutes(origin: Airport, destination: Airport) -> int:
    """Gate to gate with no stop, in a timetable's steps of five minutes. Eastbound is quicker."""
    start, end = origin.position, destination.position
    east = ((end.lon - start.lon + 180) % 360 - 180) * math.cos(math.radians((start.lat + end.lat) / 2))
    tailwind = WESTERLY_KMH * math.sin(math.atan2(east, abs(end.lat - start.lat)))
    return 5 * round((GROUND_MINUTES + 60 * start.km_to(end) / (CRUISE_KMH + tailwind)) / 5)


def nonstop_is_likely(origin: Airport, destination: Airport) -> bool:
    smaller, larger = sorted((airport_size(origin.code), airport_size(destination.code)))
    return origin.position.km_to(destination.position) <= _NONSTOP_KM[smaller, larger]


def usual_days_later(origin: Airport, destination: Airport) -> int:
    """The "+1" that most flights between the two show: 2 from Los Angeles to Sydney, 0 on the way back."""
    minutes = flight_minutes(origin, destination) + sum(clock_differences(origin, destination)) / 2
    if not nonstop_is_likely(origin, destination):
        feeders = sum(airport_size(airport.code) < 3 for airport in (origin, destination))
        minutes += CONNECTION_MINUTES * max(1, feeders)
    return next((days for hours, days in _DAYS_LATER if minutes >= hours * 60), -1)


def clock_differences(origin: Airport, destination: Airport) -> tuple[int, int]:
    """Minutes by which the destination's clocks are ahead, in January and in July."""
    start, end = _utc_offsets(origin.zone), _utc_offsets(destination.zone)
    return end[0] - start[0], end[1] - start[1]


@cache
def _utc_offsets(zone: str) -> list[int]:
    # A fixed year, so that the answer never depends on today's date.
    offsets = (datetime(2027, month, 15, tzinfo=ZoneInfo(zone)).utcoffset() for month in (1, 7))
    return [(offset or timedelta()) // timedelta(minutes=1) for offset in offsets]
