"""One of Duffel's flight offers, as a value."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from providers import atlas
from providers.geo import local_time
from providers.offers import Condition, FlightOffer, Journey, Receipt, Segment
from providers.places import Airport
from providers.queries import Cabin, FlightLeg, FlightQuery, Party
from providers.sources import inventory, links
from providers.sources.base import offer_id
from providers.sources.duffel import _api
from providers.sources.inventory import Json, listed, part, text


def read_offer(entry: Json, query: FlightQuery) -> FlightOffer:
    slices = entry["slices"]
    if len(slices) != len(query.legs):
        raise ValueError("An offer needs a journey for each leg.")
    journeys = tuple(read_journey(way, query.cabin) for way in slices)
    flights = [flight for way in slices for flight in way["segments"]]
    brands = [text(way.get("fare_brand_name"), 60) for way in slices]
    bags = read_bags(flights, entry)
    changes, refunds = read_conditions(entry)
    # Duffel's own id is new in every search, and a price moves, so a fare is known by what it includes.
    fare = (
        text(part(entry, "owner").get("iata_code")),
        brands,
        bags,
        [
            terms and (terms.allowed, terms.penalty and terms.penalty.amount > 0)
            for terms in (changes, refunds)
        ],
    )
    return FlightOffer(
        id=offer_id("f", _api.NAME, inventory.flights_of(journeys), fare, query.party),
        receipt=Receipt(
            source=_api.NAME,
            expires_at=_api.instant(entry.get("expires_at")),
            synthetic=entry.get("live_mode") is False or _api.in_test_mode(),
        ),
        link=links.flight_search(query),
        reference=text(entry["id"]),
        remarks=(*_fare_remark(brands), *read_remarks(flights), *inventory.assumed_ages(query.party)),
        journeys=journeys,
        party=query.party,
        price=inventory.price(entry.get("total_amount"), entry.get("total_currency")),
        checked_bags=bags[0],
        cabin_bags=bags[1],
        fare=_fare_name(brands),
        changes=changes,
        refunds=refunds,
    )


def query_for(journeys: Sequence[Journey], party: Party) -> FlightQuery:
    """The search that those flights answer. Duffel takes no currency, so that serves the link alone."""
    legs = tuple(
        FlightLeg((way.origin.code,), (way.destination.code,), way.departs.date()) for way in journeys
    )
    return FlightQuery(legs=legs, party=party, cabin=journeys[0].segments[0].cabin, currency="USD")


def read_journey(way: Json, asked: Cabin) -> Journey:
    return inventory.journey(hop for flight in way["segments"] for hop in _hops(flight, asked))


def read_bags(flights: list[Json], entry: Json) -> tuple[int | None, int | None]:
    """Checked, and in the cabin."""
    seats = [seat for flight in flights for seat in _seats(flight, entry)]
    return _bags(seats, "checked"), _bags(seats, "carry_on")


def read_conditions(entry: Json) -> tuple[Condition | None, Condition | None]:
    """For changes, and for refunds."""
    return _condition(entry, "change_before_departure"), _condition(entry, "refund_before_departure")


def _hops(flight: Json, asked: Cabin) -> Iterator[Segment]:
    """A flight that lands on the way is several segments with one number, so that the stop counts."""
    carrier = "marketing_carrier" if flight.get("marketing_carrier") else "operating_carrier"
    code = text(part(flight, carrier).get("iata_code"), 3)
    number = text(str(flight.get(f"{carrier}_flight_number") or ""), 6).lstrip("0")
    stops = listed(flight.get("stops"))
    starts = [(flight["origin"], flight["departing_at"]), *((s["airport"], s["departing_at"]) for s in stops)]
    ends = [
        *((s["airport"], s["arriving_at"]) for s in stops),
        (flight["destination"], flight["arriving_at"]),
    ]
    for start, end in zip(starts, ends, strict=True):
        (origin, departs), (destination, arrives) = _end(*start), _end(*end)
        yield Segment(
            airline=text(part(flight, carrier).get("name"), 60) or code or "Unnamed airline",
            number=f"{code} {number}".strip(),
            origin=origin,
            destination=destination,
            departs=departs,
            arrives=arrives,
            cabin=_cabin(flight) or asked,
        )


def _end(place: Json, clock: str) -> tuple[Airport, datetime]:
    airport, wall = atlas.airport(place["iata_code"]) or _described(place), datetime.fromisoformat(clock)
    return airport, local_time(wall.date(), wall.time(), airport.zone)


def _described(place: Json) -> Airport:
    """An airport that is newer than the atlas."""
    if not (position := inventory.position(place)):
        raise ValueError("An airport needs a position.")
    code = text(place["iata_code"], 3)
    return Airport(
        code=code,
        name=text(place.get("name")) or code,
        city=text(place.get("city_name")) or code,
        country=text(place.get("iata_country_code"), 2),
        position=position,
        zone=place["time_zone"],
    )


def _cabin(flight: Json) -> Cabin | None:
    """The lowest in which any of the party sits."""
    said = {
        seat.get("cabin_class") or part(seat, "cabin").get("name")
        for seat in listed(flight.get("passengers"))
    }
    return next((cabin for cabin in Cabin if cabin.value in said), None)


def _seats(flight: Json, entry: Json) -> list[Json]:
    """Without babies on laps, whose lack of a bag says nothing about the fare."""
    on_laps = {
        passenger.get("id")
        for passenger in listed(entry.get("passengers"))
        if passenger.get("type") == "infant_without_seat" or passenger.get("age") in (0, 1)
    }
    seats = [seat for seat in listed(flight.get("passengers")) if seat.get("passenger_id") not in on_laps]
    return seats or [{}]


def _bags(seats: list[Json], kind: str) -> int | None:
    counts = [_allowance(seat, kind) for seat in seats]
    if 0 in counts:
        return 0
    return None if None in counts else min(filter(None, counts))


def _allowance(seat: Json, kind: str) -> int | None:
    stated = [bag.get("quantity") for bag in listed(seat.get("baggages")) if bag.get("type") == kind]
    return sum(stated) if stated and all(isinstance(count, int) for count in stated) else None


def _condition(entry: Json, name: str) -> Condition | None:
    terms = part(entry, "conditions", name)
    if not isinstance(allowed := terms.get("allowed"), bool):
        return None
    penalty = inventory.money(terms.get("penalty_amount"), terms.get("penalty_currency"))
    return Condition(allowed, penalty if allowed else None)


def _fare_name(brands: list[str]) -> str:
    named = [f"{brand} {way}" for brand, way in zip(brands, ("out", "back"), strict=False) if brand]
    return brands[0] if len(set(brands)) == 1 else ", ".join(named)


def _fare_remark(brands: list[str]) -> list[str]:
    return [f"Fare: {name}."] if (name := _fare_name(brands)) else []


def read_remarks(flights: list[Json]) -> list[str]:
    remarks = []
    for flight in flights:
        seller, operator = (
            text(part(flight, f"{role}_carrier").get("name"), 60) for role in ("marketing", "operating")
        )
        if seller and operator and operator != seller:
            remarks.append(
                f"The flight from {text(flight['origin']['iata_code'])} is operated by {operator}."
            )
        for stop in listed(flight.get("stops")):
            remarks.append(f"The stop at {text(stop['airport']['iata_code'])} is part of one flight.")
        if not _cabin(flight):
            remarks.append(inventory.CABIN_UNSTATED)
    return list(dict.fromkeys(remarks))
