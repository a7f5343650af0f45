"""Limits on the parts of a file that are read straight into Voyager's own types."""

import re
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from datetime import date, datetime, time
from decimal import Decimal

from providers.geo import Position
from providers.money import MAX_AMOUNT, Money
from providers.offers import StayOffer
from providers.places import Airport, Place
from providers.queries import Party
from providers.rates import Rate
from trips.exports.tripfile.decoding import TripFileError, path_text
from trips.exports.tripfile.values import YEARS, known_zone

MAX_LIST = 100
MAX_TEXT = 5000
MAX_NUMBER = 10**10


def require_sane(value: object, path: tuple[str | int, ...]) -> None:
    try:
        fault = next(_faults(value, path[-1]), None)
    except ValueError as error:
        fault = str(error)
    if fault:
        raise TripFileError(f"{path_text(path)}: {fault}.")
    if isinstance(value, tuple):
        for index, part in enumerate(value):
            require_sane(part, (*path, index))
    elif is_dataclass(value):
        for field in fields(value):
            require_sane(getattr(value, field.name), (*path, field.name))


def _faults(value: object, name: str | int) -> Iterator[str]:
    if isinstance(value, Place | Airport):
        known_zone(value.zone)
    if _is_out_of_range(value):
        yield "out of range"
    if isinstance(value, datetime) and value.tzinfo is None:
        yield "needs an offset, such as +02:00"
    if isinstance(value, time) and value.tzinfo:
        yield "is a local time, and takes no offset"
    if name in ("link", "url") and isinstance(value, str) and not re.match("https?://|$", value):
        yield "must be a web address"
    if name in ("journeys", "segments") and not value:
        yield "can't be empty"
    if isinstance(value, StayOffer) and value.nights < 1:
        yield "check_out must be after check_in"


def _is_out_of_range(value: object) -> bool:
    match value:
        case Position():
            return not (abs(value.lat) <= 90 and abs(value.lon) <= 180)
        case Money():
            return not 0 <= value.amount < MAX_AMOUNT
        case Rate():
            return not Decimal("0.001") <= value.per_euro <= 10**7
        case Party():
            return value.adults < 1
        case date():
            return value.year not in YEARS
        case int() | float():
            return not abs(value) < MAX_NUMBER
        case str():
            return len(value) > MAX_TEXT
    return isinstance(value, tuple) and len(value) > MAX_LIST
