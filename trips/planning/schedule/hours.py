"""The scheduler's reading of opening hours. The checker has its own, so that each tests the other."""

import math
from datetime import date, datetime, time, timedelta
from functools import lru_cache

import opening_hours
from opening_hours import OpeningHours, State

from providers.places import Place
from trips.planning.schedule.clock import DAY, HOUR, MINUTE, Span, down, instant, up

_LONGEST_TEXT = 500


@lru_cache(maxsize=8192)
def open_spans(text: str | None, country: str, day: date) -> tuple[Span, ...] | None:
    """When it is open that day, or None if that is unknown."""
    hours = _parsed(text, country) if text else None
    if hours is None:
        return None
    midnight = datetime.combine(day, time())
    spans: dict[bool, list[Span]] = {True: [], False: []}
    for start, end, state, _ in hours.intervals(midnight, midnight + timedelta(days=1)):
        if state != State.CLOSED:
            closes = (end - midnight) // MINUTE if end else DAY
            spans[state == State.OPEN].append((up((start - midnight) // MINUTE), down(closes)))
    if not spans[True] and spans[False] == [(0, DAY)]:
        return None
    return tuple(spans[True] or spans[False])


@lru_cache(maxsize=256)
def _parsed(text: str, country: str) -> OpeningHours | None:
    if len(text) > _LONGEST_TEXT or not opening_hours.validate(text):
        return None
    try:
        return OpeningHours(text, country=country if "PH" in text else None)
    except opening_hours.UnknownCountryError:  # type: ignore[attr-defined]
        return OpeningHours(text)


def sunset(place: Place, day: date) -> int:
    """To within half an hour or so."""
    declination = math.radians(-23.44) * math.cos(math.tau * (day.timetuple().tm_yday + 10) / 365)
    cosine = -math.tan(math.radians(place.position.lat)) * math.tan(declination)
    afternoon = math.degrees(math.acos(max(-1, min(1, cosine)))) * 4
    offset = (instant(day, 12 * HOUR, place.zone).utcoffset() or timedelta()) // MINUTE
    noon = (12 * HOUR + offset - place.position.lon * 4) % DAY
    return down(int(noon + afternoon))
