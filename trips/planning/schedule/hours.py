"""The scheduler's reading of opening hours. The checker has its own, so that each tests the other."""

import math
import re
from datetime import date, datetime, time, timedelta
from functools import lru_cache

import holidays
import opening_hours
from opening_hours import OpeningHours, State

from providers.hours import parser_knows_holidays, tidied
from providers.places import Place
from trips.planning.schedule.clock import DAY, HOUR, MINUTE, Span, down, instant, up

_LONGEST_TEXT = 1000
_SUN_EVENT = re.compile(r"\(?(sunrise|dawn|sunset|dusk)(?:([+-])(\d\d):(\d\d)\))?")
_SUN_MARGIN = 20  # for the roughness of `daylight`


def open_spans(text: str | None, place: Place, day: date) -> tuple[Span, ...] | None:
    """When it is open that day, or None if that is unknown."""
    if not text or len(text) > _LONGEST_TEXT:
        return None
    text = _SUN_EVENT.sub(lambda event: _sun_clock(event, place, day), tidied(text))
    country = place.country if "PH" in text else None
    if country and not parser_knows_holidays(country):
        text, country = text.replace("PH", "Mo-Su") if is_holiday(country, day) else text, None
    return _spans(text, country, day)


def daylight(place: Place, day: date) -> Span:
    """Sunrise and sunset, to within a quarter of an hour or so."""
    season = math.tau * (day.timetuple().tm_yday + 10) / 365
    declination = math.radians(-23.44) * math.cos(season)
    cosine = -math.tan(math.radians(place.position.lat)) * math.tan(declination)
    half = math.degrees(math.acos(max(-1, min(1, cosine)))) * 4
    offset = (instant(day, 12 * HOUR, place.zone).utcoffset() or timedelta()) // MINUTE
    noon = (12 * HOUR + offset - place.position.lon * 4) % DAY
    return up(int(noon - half)), down(int(noon + half))


def is_holiday(country: str, day: date) -> bool:
    return day in _holidays(country, day.year)


@lru_cache(maxsize=256)
def _holidays(country: str, year: int) -> frozenset[date]:
    try:
        return frozenset(holidays.country_holidays(country, years=year))
    except NotImplementedError:
        return frozenset()


def _sun_clock(event: re.Match[str], place: Place, day: date) -> str:
    """The parser would need 125 MB to work this out."""
    name, sign, hours, minutes = event.groups()
    rises, sets = daylight(place, day)
    clock = rises + _SUN_MARGIN if name in ("sunrise", "dawn") else sets - _SUN_MARGIN
    if sign:
        clock += int(f"{sign}1") * (int(hours) * HOUR + int(minutes))
    return "{:02}:{:02}".format(*divmod(max(0, min(clock, DAY - 1)), HOUR))


@lru_cache(maxsize=8192)
def _spans(text: str, country: str | None, day: date) -> tuple[Span, ...] | None:
    if (hours := _parsed(text, country)) is None:
        return None
    midnight = datetime.combine(day, time())
    sure: list[Span] = []
    perhaps: list[Span] = []
    for start, end, state, _ in hours.intervals(midnight, midnight + timedelta(days=1)):
        if state != State.CLOSED:
            span = up((start - midnight) // MINUTE), down((end - midnight) // MINUTE) if end else DAY
            (sure if state == State.OPEN else perhaps).append(span)
    return None if perhaps == [(0, DAY)] else tuple(sure or perhaps)


@lru_cache(maxsize=1024)
def _parsed(text: str, country: str | None) -> OpeningHours | None:
    return OpeningHours(text, country=country) if opening_hours.validate(text) else None
