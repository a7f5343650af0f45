"""Google's opening periods, in OpenStreetMap syntax."""

from collections.abc import Sequence
from itertools import groupby

from pydantic import BaseModel, Field

NEVER = "off"
_DAY = 24 * 60
_WEEK = 7 * _DAY
_NAMES = ("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su")


class Point(BaseModel):
    day: int = Field(default=0, ge=0, le=6)  # 0 is Sunday
    hour: int = Field(default=0, ge=0, le=24)
    minute: int = Field(default=0, ge=0, le=59)

    @property
    def since_monday(self) -> int:
        return (self.day - 1) % 7 * _DAY + self.hour * 60 + self.minute


class Period(BaseModel):
    open: Point
    close: Point | None = None


def osm_hours(periods: Sequence[Period] | None) -> str | None:
    """No list of periods means unknown, and an empty one means never open."""
    if periods is None:
        return None
    week: list[list[tuple[int, int]]] = [[] for _ in _NAMES]
    for period in periods:
        if period.close is None:
            return "24/7" if len(periods) == 1 and period.open == Point() else None
        start = period.open.since_monday
        end = start + ((period.close.since_monday - start) % _WEEK or _WEEK)
        while start < end:
            day, opens = divmod(start, _DAY)
            # One span can run past midnight, but not for a whole day.
            length = end - start if end - start < _DAY else _DAY - opens
            week[day % 7].append((opens, opens + length))
            start += length
    days = [",".join(_span(*span) for span in sorted(set(spans))) for spans in week]
    if set(days) == {"00:00-24:00"}:
        return "24/7"
    rules = []
    for times, run in groupby(range(7), key=days.__getitem__):
        first, *rest = (_NAMES[day] for day in run)
        if times:
            rules.append(f"{first}-{rest[-1]} {times}" if rest else f"{first} {times}")
    # After a semicolon, a day's rule would cancel the small hours of the night before.
    overnight = any(closes > _DAY for spans in week for _, closes in spans)
    return (", " if overnight else "; ").join(rules) or NEVER


def _span(opens: int, closes: int) -> str:
    clocks = (opens, closes - _DAY if closes > _DAY else closes)
    return "-".join(f"{minutes // 60:02}:{minutes % 60:02}" for minutes in clocks)
