"""Times of day as minutes after local midnight, on a five-minute grid."""

from datetime import date, datetime, time, timedelta

from providers.geo import in_zone, local_time

GRID = 5
HOUR = 60
DAY = 24 * HOUR
MINUTE = timedelta(minutes=1)

Span = tuple[int, int]


def up(minutes: int) -> int:
    return -(-minutes // GRID) * GRID


def down(minutes: int) -> int:
    return minutes // GRID * GRID


def of_clock(clock: time) -> int:
    return clock.hour * HOUR + clock.minute


def on_day(instant: datetime, day: date, zone: str) -> int:
    """Negative before that day, and more than `DAY` after it."""
    local = in_zone(instant, zone)
    return (local.date() - day).days * DAY + of_clock(local.time())


def instant(day: date, minutes: int, zone: str) -> datetime:
    days, rest = divmod(minutes, DAY)
    return local_time(day + timedelta(days=days), time(*divmod(rest, HOUR)), zone)
