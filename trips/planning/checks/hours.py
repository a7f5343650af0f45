"""closed: opening hours, on the place's own clock and calendar."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

import holidays
import opening_hours
from opening_hours import OpeningHours, State

from providers.geo import Position
from providers.hours import parser_knows_holidays, tidied
from providers.offers import Experience
from trips.planning import words
from trips.planning.checks.common import DAY, finish, have, ids, is_open_meal, move, titles
from trips.planning.checks.course import Course
from trips.planning.findings import Finding, Level, Rule
from trips.planning.plan import Item, Kind, Stop

MAX_HOURS_LENGTH = 1000
_Sun = tuple[str, float, float]  # a zone, a latitude and a longitude
_SUN = re.compile(r"sunrise|sunset|dawn|dusk")
_HOLIDAY = re.compile(r"\bPH\b")


@dataclass(frozen=True)
class _Opening:
    opens: datetime  # wall clock
    closes: datetime
    certain: bool
    comment: str


def closed(course: Course) -> Iterator[Finding]:
    unknown = []
    on_holidays: dict[tuple[date, str], list[Item]] = defaultdict(list)
    for item in course.of_kind(Kind.VISIT, Kind.MEAL):
        if is_open_meal(item):
            continue
        day = item.first_day
        if day is None or not (item.opening_hours or "").strip():
            unknown.append(item)
            continue
        setting = course.settings.get(item.id)
        stop = (setting.stop if setting else None) or course.plan.stop_on(day)
        holiday = _holiday(stop, day)
        if finding := _judge(item, day, stop, holiday):
            yield finding
        elif holiday and _may_shut_on_holidays(item):
            on_holidays[day, holiday].append(item)
    for (day, holiday), items in on_holidays.items():
        message = f"{words.day(day)} is a public holiday ({holiday}). {titles(items)} may be shut."
        yield Finding(Rule.CLOSED, Level.WARNING, message, ids(items))
    for items, lack in (
        ([item for item in unknown if item.first_day], "no known opening hours."),
        ([item for item in unknown if not item.first_day], "no date, so opening hours aren't checked."),
    ):
        if items:
            yield Finding(Rule.CLOSED, Level.UNCHECKED, f"{have(items)} {lack}", ids(items))


def _judge(item: Item, day: date, stop: Stop | None, holiday: str) -> Finding | None:
    text = tidied(item.opening_hours or "")
    ends = finish(item)
    days = 2 if ends and ends.date() > day else 1
    openings = _openings(text, day, item.position, stop, holiday, days)
    if openings is None:
        return _unchecked(item, f"The opening hours of {item.title} can't be checked: “{text[:80]}”.")
    midnight = datetime.combine(day, time())
    if item.starts_at:
        start = item.starts_at.replace(tzinfo=None)
        end = max((ends or item.starts_at).replace(tzinfo=None), start + timedelta(minutes=1))
        used = [opening for opening in openings if opening.opens < end and opening.closes > start]
        covered = sum((min(o.closes, end) - max(o.opens, start) for o in used), timedelta())
        if covered < min(end, midnight + days * DAY) - start:
            past_midnight = _openings(text, day, item.position, stop, holiday, 2) or []
            return _shut(item, _why_shut(item, start, end, past_midnight, holiday))
    else:
        # Last night's late hours don't make it open today.
        used = [o for o in openings if o.opens < midnight + DAY and o.closes > midnight + timedelta(hours=6)]
        if not used:
            return _shut(item, f"{item.title} is closed on {_named(day, holiday)}.")
    if doubt := next((opening for opening in used if not opening.certain), None):
        note = f": “{doubt.comment[:80]}”" if doubt.comment else ""
        return _unchecked(item, f"{item.title} may not be open on {words.day(day)}{note}.")
    return None


def _shut(item: Item, message: str) -> Finding:
    return Finding(Rule.CLOSED, Level.ERROR, message, (item.id,), move(item))


def _unchecked(item: Item, message: str) -> Finding:
    return Finding(Rule.CLOSED, Level.UNCHECKED, message, (item.id,))


def _named(day: date, holiday: str) -> str:
    return words.day(day) + (f" ({holiday})" if holiday else "")


def _why_shut(item: Item, start: datetime, end: datetime, openings: Sequence[_Opening], holiday: str) -> str:
    day = _named(start.date(), holiday)
    if current := next((o for o in openings if o.opens <= start < o.closes), None):
        return f"{item.title} closes at {current.closes:%H:%M} on {day}, but you are there until {end:%H:%M}."
    today = [o for o in openings if o.opens.date() == start.date() and (o.opens.hour or o.closes.hour > 6)]
    if not today:
        return f"{item.title} is closed on {day}."
    hours = words.listing(f"{o.opens:%H:%M} to {o.closes:%H:%M}" for o in today)
    return f"{item.title} is closed at {start:%H:%M} on {day}. It is open from {hours}."


def _may_shut_on_holidays(item: Item) -> bool:
    text = item.opening_hours or ""
    outdoors = isinstance(item.offer, Experience) and item.offer.indoor is False
    always = re.fullmatch(r"24/7|(Mo-Su )?00:00-24:00", text.strip())
    return not (outdoors or always or _HOLIDAY.search(text))


def _openings(
    text: str, day: date, position: Position | None, stop: Stop | None, holiday: str, days: int
) -> Sequence[_Opening] | None:
    """From the start of that day. None where the text can't be read, or needs facts that are missing."""
    country, zone = (stop.place.country, stop.place.zone) if stop else ("", None)
    sun = None
    if _SUN.search(text):
        position = position or (stop.place.position if stop else None)
        if not (position and zone):
            return None
        sun = zone, round(position.lat, 1), round(position.lon, 1)
    if not _HOLIDAY.search(text):
        country = ""
    elif not parser_knows_holidays(country):
        if not holiday_calendar(country, "", day.year):
            return None
        # The parser has no calendar for this country, so tell it what today is.
        text, country = _HOLIDAY.sub("Mo-Su", text) if holiday else text, ""
    return _read(text, country, sun, day, days)


@lru_cache(maxsize=4096)
def _read(text: str, country: str, sun: _Sun | None, day: date, days: int) -> Sequence[_Opening] | None:
    """Remembered, since a plan is checked again whenever it is shown."""
    if (hours := _parse(text, country, sun)) is None:
        return None
    midnight = datetime.combine(day, time())
    openings = []
    for opens, closes, state, comment in hours.intervals(midnight, midnight + days * DAY):
        if state != State.CLOSED:
            # A bare comment, such as "by appointment", parses as open.
            certain = state == State.OPEN and not comment
            openings.append(
                _Opening(opens.replace(tzinfo=None), closes.replace(tzinfo=None), certain, comment)
            )
    return tuple(openings)


@lru_cache(maxsize=2048)
def _parse(text: str, country: str, sun: _Sun | None) -> OpeningHours | None:
    if len(text) > MAX_HOURS_LENGTH:
        return None
    # Inferring the country from coordinates would load 125 MB of borders.
    zone, coords = (ZoneInfo(sun[0]), sun[1:]) if sun else (None, None)
    try:
        return OpeningHours(text, zone, country or None, coords, auto_country=False)
    except opening_hours.ParserError:  # type: ignore[attr-defined]
        return None


def _holiday(stop: Stop | None, day: date) -> str:
    return holiday_calendar(stop.place.country, stop.place.region, day.year).get(day, "") if stop else ""


@lru_cache(maxsize=256)
def holiday_calendar(country: str, region: str, year: int) -> dict[date, str]:
    """The region's holidays where the library knows it by that name, and else the country's."""
    for subdivision in (region, None) if region else (None,):
        try:
            return dict(holidays.country_holidays(country, subdivision, years=year, language="en_US"))
        except NotImplementedError:
            continue
    return {}
