"""One direction of travel, as Google Flights lists it."""

import re
from dataclasses import dataclass
from datetime import datetime

from providers import atlas
from providers.geo import local_time
from providers.money import Money
from providers.offers import Condition, Journey, Segment
from providers.places import Airport
from providers.queries import Cabin, FlightQuery
from providers.sources import inventory
from providers.sources.inventory import Json, listed, text
from providers.sources.serpapi._api import TITLE, Page

_CABIN_WORDS = {
    "premium": Cabin.PREMIUM_ECONOMY,
    "economy": Cabin.ECONOMY,
    "business": Cabin.BUSINESS,
    "first": Cabin.FIRST,
}


@dataclass(frozen=True)
class Option:
    journey: Journey
    price: Money | None  # the whole ticket for the whole party; on an outbound, with its cheapest return
    token: str  # asks for the flights back
    notes: str  # Google's sentences on bags and conditions, a line each
    cabins_stated: bool

    @property
    def checked_bags(self) -> int | None:
        return self._bags("checked", r"checked bag\w* (for a fee|not included)|no checked bag")

    @property
    def cabin_bags(self) -> int | None:
        return self._bags("carry-on", r"carry-on( bag\w*)? (for a fee|not included)|no carry-on")

    @property
    def fare(self) -> str:
        return "Basic Economy" if re.search("^basic economy", self.notes, re.M) else ""

    @property
    def changes(self) -> Condition | None:
        return self._condition(r"free change|changes for a fee", r"no (ticket )?changes")

    @property
    def refunds(self) -> Condition | None:
        return self._condition(r"full refund|fully refundable", r"non-?refundable|no refunds")

    def _bags(self, kind: str, none: str) -> int | None:
        if included := re.search(rf"^(\d) (free {kind}|{kind}.*(?<!not) included)", self.notes, re.M):
            return int(included[1])
        return 0 if re.search(none, self.notes) else None

    def _condition(self, allowed: str, refused: str) -> Condition | None:
        if re.search(refused, self.notes):
            return Condition(False)
        return Condition(True) if re.search(allowed, self.notes) else None


def read_options(page: Page, query: FlightQuery) -> tuple[list[Option], int]:
    """In Google's order, its best first; and how many couldn't be read."""
    lists = [page.body.get(key) or [] for key in ("best_flights", "other_flights")]
    if not all(isinstance(entries, list) for entries in lists):
        raise inventory.misshapen(TITLE)
    options, unreadable = inventory.read_each(
        [*lists[0], *lists[1]], lambda entry: _option(entry, page.currency, query.cabin), TITLE
    )
    return [option for option in options if not (query.nonstop and option.journey.stops)], unreadable


def _option(entry: Json, currency: str, asked: Cabin) -> Option:
    return Option(
        journey=inventory.journey(_segment(flight, asked) for flight in entry["flights"]),
        price=inventory.price(entry.get("price"), currency),
        token=str(entry.get("departure_token") or ""),
        notes="\n".join(text(note).casefold() for note in listed(entry.get("extensions"))),
        cabins_stated=all(map(_cabin, entry["flights"])),
    )


def _segment(flight: Json, asked: Cabin) -> Segment:
    origin, departs = _end(flight["departure_airport"])
    destination, arrives = _end(flight["arrival_airport"])
    number = text(flight.get("flight_number"), 12)
    return Segment(
        airline=text(flight.get("airline"), 60) or number.partition(" ")[0] or "Unnamed airline",
        number=number,
        origin=origin,
        destination=destination,
        departs=departs,
        arrives=arrives,
        cabin=_cabin(flight) or asked,
    )


def _end(end: Json) -> tuple[Airport, datetime]:
    if not (airport := atlas.airport(end["id"])):
        raise LookupError("Without the airport's zone, its times mean nothing.")
    day, clock = end["time"].split()
    wall = datetime.fromisoformat(f"{day} {clock.zfill(5)}")
    return airport, local_time(wall.date(), wall.time(), airport.zone)


def _cabin(flight: Json) -> Cabin | None:
    said = text(flight.get("travel_class")).casefold()
    return next((cabin for word, cabin in _CABIN_WORDS.items() if word in said), None)
