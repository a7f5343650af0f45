"""Sample flights: a made-up timetable, with fares that follow distance, season and convenience."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from providers import atlas
from providers.offers import FlightOffer, Journey
from providers.places import Airport
from providers.queries import Cabin, FlightLeg, FlightQuery, Party
from providers.sources.base import SourceError, offer_id
from providers.sources.links import flight_search
from providers.sources.sample._chance import between, draw
from providers.sources.sample._prices import RECEIPT, price_in, season_factor
from providers.sources.sample._terms import fare_on
from providers.sources.sample._timetable import Service, timetable

MAIN_AIRPORT_SERVICES = 30
OTHER_AIRPORT_SERVICES = 2
SHORTEST_TURNAROUND = timedelta(hours=2)

ONE_WAY_FACTOR = 1.15  # on half of a return fare
NONSTOP_FACTOR = 1.2
LAP_INFANT_SHARE = 0.1
CHILD_SHARE = 0.85
_WEEKDAY_FACTORS = (1.0, 0.96, 0.96, 1.0, 1.06, 1.0, 1.06)
# Short haul, long haul.
_CABIN_FACTORS = {
    Cabin.ECONOMY: (1, 1),
    Cabin.PREMIUM_ECONOMY: (1.5, 1.9),
    Cabin.BUSINESS: (2.7, 4.2),
    Cabin.FIRST: (3.4, 7.5),
}
_LONG_HAUL_KM = 4500

# A service on the day asked for.
_Flown = tuple[Service, Journey]


class SampleFlights:
    name = "sample"
    synthetic = True

    def search(self, query: FlightQuery) -> Sequence[FlightOffer]:
        if not query.legs:
            return []
        link = flight_search(query)
        # Filtered last, so that asking for nonstops changes neither the pairings nor the fares.
        offers = (_offer(query, ticket, link) for ticket in _tickets(query))
        wanted = [offer for offer in offers if not (query.nonstop and offer.stops)]
        return sorted(wanted, key=lambda offer: offer.price.amount if offer.price else 0)


def _tickets(query: FlightQuery) -> Iterator[list[_Flown]]:
    """Each outbound service, with one service to go with it on every later leg."""
    outbound, *later = (
        [(service, service.on(leg.day, query.cabin)) for service in _services(leg)] for leg in query.legs
    )
    for first in outbound:
        ticket = [first]
        for options in later:
            ready = ticket[-1][1].arrives + SHORTEST_TURNAROUND
            possible = [flown for flown in options if flown[1].departs >= ready]
            if not possible:
                break
            ticket.append(_partner(ticket[-1][0], possible))
        else:
            yield ticket


def _partner(outbound: Service, options: list[_Flown]) -> _Flown:
    def mismatch(service: Service) -> tuple[bool, ...]:
        return (
            (len(service.route) == 2) != (len(outbound.route) == 2),
            service.route[-1].code != outbound.route[0].code,
            service.route[0].code != outbound.route[-1].code,
            service.airline.code != outbound.airline.code,
        )

    mismatches = [mismatch(service) for service, _ in options]
    least = min(mismatches)
    closest = [flown for flown, found in zip(options, mismatches, strict=True) if found == least]
    return closest[int(draw(*outbound.numbers) * len(closest))]


def _services(leg: FlightLeg) -> list[Service]:
    (origin, *other_origins), (destination, *others) = _airports(leg.origins), _airports(leg.destinations)
    pairs = [(other, destination) for other in other_origins[:2]] + [(origin, other) for other in others[:2]]
    return [
        *timetable(origin, destination, MAIN_AIRPORT_SERVICES),
        *(service for pair in pairs for service in timetable(*pair, OTHER_AIRPORT_SERVICES)),
    ]


def _airports(codes: tuple[str, ...]) -> list[Airport]:
    known = list(dict.fromkeys(filter(None, map(atlas.airport, codes))))
    if not known:
        raise SourceError(f"No airport is known by the code “{'/'.join(codes)[:20]}”.")
    return known


def _offer(query: FlightQuery, ticket: list[_Flown], link: str) -> FlightOffer:
    flights = [(service.numbers, journey.departs.date()) for service, journey in ticket]
    fare = sum(_half_fare(service, journey.departs.date(), query.cabin) for service, journey in ticket)
    if len(ticket) == 1:
        fare *= ONE_WAY_FACTOR
    terms = fare_on(ticket[0][0], query)
    return FlightOffer(
        id=offer_id("f", flights, query.party, query.cabin.value, query.currency),
        receipt=RECEIPT,
        link=link,
        journeys=tuple(journey for _, journey in ticket),
        party=query.party,
        price=price_in(query.currency, round(fare) * _fares_for(query.party)),
        checked_bags=terms.checked_bags,
        cabin_bags=1,
        fare=terms.name,
        changes=terms.changes,
        refunds=terms.refunds,
    )


def _half_fare(service: Service, day: date, cabin: Cabin) -> float:
    """Dollars for one adult, as one direction of a return ticket."""
    ends = service.route[0], service.route[-1]
    km = ends[0].position.km_to(ends[1].position)
    fare = (205 + 0.042 * km + 0.052 * max(0, km - _LONG_HAUL_KM)) / 2
    if all(airport.zone.startswith("Europe/") for airport in ends):
        fare *= 0.7  # low-cost airlines set the price
    fare *= _CABIN_FACTORS[cabin][km > _LONG_HAUL_KM] * service.airline.fares
    fare *= (
        sum(season_factor(airport.position, day) for airport in ends) / 2 * _WEEKDAY_FACTORS[day.weekday()]
    )
    # What is tiring is cheap: stops, long waits, and leaving at dawn or late at night.
    fare *= 1.04 - min(0.14, sum(service.layovers) / 2600) if service.layovers else NONSTOP_FACTOR
    fare *= 1.02 if 8 <= service.leaves.hour < 21 else 0.93
    return fare * between(0.96, 1.08, *service.numbers) * between(0.95, 1.05, day, *service.numbers)


def _fares_for(party: Party) -> float:
    """How many adult fares the party pays. A child of unknown age pays in full."""
    ages = [age for age in party.children if age is not None]
    on_laps = min(party.adults, sum(age < 2 for age in ages))
    seated = sum(age < 12 for age in ages) - on_laps
    return party.size - on_laps - seated + on_laps * LAP_INFANT_SHARE + seated * CHILD_SHARE
