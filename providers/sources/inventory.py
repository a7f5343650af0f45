"""Reading a seller's reply, in which any field may be missing or strange."""

from collections.abc import Callable, Iterable
from decimal import Decimal
from itertools import pairwise
from typing import Any, TypeVar
from urllib.parse import urlsplit

from providers.facts import Remark
from providers.geo import Position
from providers.money import MAX_AMOUNT, Money
from providers.offers import FlightOffer, Journey, Segment, StayOffer
from providers.queries import Party
from providers.sources.base import SourceError

T = TypeVar("T")
Priced = TypeVar("Priced", FlightOffer, StayOffer)
Json = dict[str, Any]

UNREADABLE = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError)
ASSUMED_CHILD_AGE = 8
CABIN_UNSTATED = "The seller doesn't name the cabin of every flight. The one searched for is shown."
_LONGEST_LINK = 2000


def read_each(entries: Iterable[Any], read: Callable[[Any], T], service: str) -> tuple[list[T], int]:
    """What could be read, and how many entries couldn't. If none could, the search has failed."""
    found, unreadable = [], 0
    for entry in entries:
        try:
            found.append(read(entry))
        except UNREADABLE:
            unreadable += 1
    if unreadable and not found:
        raise misshapen(service)
    return found, unreadable


def misshapen(service: str) -> SourceError:
    return SourceError(f"{service} sent a reply that Voyager couldn't read.")


def skipped(count: int) -> list[Remark]:
    words = "1 offer couldn't be read, and is" if count == 1 else f"{count} offers couldn't be read, and are"
    return [Remark(text=f"{words} left out.")] if count else []


def part(entry: Json, *path: str) -> Json:
    """The object at that path, or an empty one."""
    for key in path:
        entry = inner if isinstance(inner := entry.get(key), dict) else {}
    return entry


def listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def text(value: object, limit: int = 120) -> str:
    if not isinstance(value, str):
        return ""
    plain = " ".join("".join(char if char.isprintable() else " " for char in value[: 4 * limit]).split())
    return plain if len(plain) <= limit else plain[: limit - 1].rstrip() + "…"


def link(value: object) -> str:
    if not isinstance(value, str) or len(value) > _LONGEST_LINK or not value.isprintable():
        return ""
    try:
        address = urlsplit(value)
    except ValueError:
        return ""
    return value.strip().replace(" ", "%20") if address.scheme in ("http", "https") and address.netloc else ""


def number(value: object, least: float, most: float) -> float | None:
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal):
        return None
    return float(value) if least <= float(value) <= most else None


def money(amount: object, currency: object) -> Money | None:
    """An amount that may be nothing, such as a fee."""
    try:
        found = Money(Decimal(str(amount)), str(currency))
    except UNREADABLE:
        return None
    return found if 0 <= found.amount < MAX_AMOUNT else None


def price(amount: object, currency: object) -> Money | None:
    """No flight or room is free, so zero means unknown."""
    return found if (found := money(amount, currency)) and found.amount else None


def amount_of(price: Money | None) -> Decimal:
    """For ordering one seller's prices, the unknown last."""
    return price.amount if price else Decimal("Infinity")


def cheapest_first(offers: Iterable[Priced]) -> list[Priced]:
    """Each once, at its lowest price."""
    distinct: dict[str, Priced] = {}
    for offer in sorted(offers, key=lambda offer: amount_of(offer.price)):
        distinct.setdefault(offer.id, offer)
    return list(distinct.values())


def position(coordinates: Json) -> Position | None:
    lat, lon = number(coordinates.get("latitude"), -90, 90), number(coordinates.get("longitude"), -180, 180)
    return None if lat is None or lon is None else Position(lat, lon)


def journey(segments: Iterable[Segment]) -> Journey:
    flown = tuple(segments)
    times = [moment for segment in flown for moment in (segment.departs, segment.arrives)]
    if not flown or any(later < earlier for earlier, later in pairwise(times)):
        raise ValueError("A journey needs flights, in the order of their times.")
    return Journey(flown)


def flights_of(journeys: Iterable[Journey]) -> list[tuple[str, ...]]:
    """What tells one set of flights from another, for an offer's id."""
    return [
        (flight.number, flight.origin.code, flight.destination.code, str(flight.departs), flight.cabin.value)
        for way in journeys
        for flight in way.segments
    ]


def ages(party: Party) -> list[int]:
    return [ASSUMED_CHILD_AGE if age is None else age for age in party.children]


def assumed_ages(party: Party) -> tuple[str, ...]:
    said = f"A child whose age isn't known is priced as {ASSUMED_CHILD_AGE} years old."
    return (said,) if None in party.children else ()
