"""Points on the globe, and wall-clock times at them."""

import math
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timezone
from zoneinfo import ZoneInfo

EARTH_RADIUS_KM = 6371.0


@dataclass(frozen=True, slots=True)
class Position:
    lat: float
    lon: float

    def km_to(self, other: "Position") -> float:
        """Great-circle distance."""
        lat, other_lat = math.radians(self.lat), math.radians(other.lat)
        haversine = (
            math.sin((other_lat - lat) / 2) ** 2
            + math.cos(lat) * math.cos(other_lat) * math.sin(math.radians(other.lon - self.lon) / 2) ** 2
        )
        return 2 * EARTH_RADIUS_KM * math.asin(min(1.0, math.sqrt(haversine)))


def in_zone(instant: datetime, zone: str) -> datetime:
    """The instant on that zone's clock, with a fixed offset.

    Python subtracts two times that share a `ZoneInfo` by their wall clocks, which is an hour out across a
    clock change. Fixed offsets always subtract as instants, and survive JSON unchanged.
    """
    local = instant.astimezone(UTC).astimezone(ZoneInfo(zone))
    offset = local.replace(tzinfo=UTC) - instant
    return local.replace(tzinfo=timezone(offset), fold=0)


def local_time(day: date, clock: time, zone: str) -> datetime:
    """The instant at which that zone's clocks show this day and time."""
    return in_zone(datetime.combine(day, clock, ZoneInfo(zone)), zone)
