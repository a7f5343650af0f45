"""The trip's main ticket, from or to another airport."""

from dataclasses import dataclass, replace
from datetime import date

from providers.atlas import airports_for
from providers.atlas.airports import other_airports
from providers.places import Airport, Place
from providers.queries import FlightQuery
from trips.planning import flexible
from trips.planning.legs import airport_codes, legs_of
from trips.planning.needs import Search
from trips.planning.plan import Plan, PlanError

REACH_KM = 200
TRIED_AT_EACH_END = 2


@dataclass(frozen=True)
class Detour:
    airport: Airport
    place: Place  # that it would serve
    query: FlightQuery

    def __str__(self) -> str:
        km = round(self.place.position.km_to(self.airport.position))
        return f"{self.airport.name} ({self.airport.code}), {km} km from {self.place.name}"


def main_ticket(plan: Plan, search: Search, today: date) -> FlightQuery:
    """The first that is neither booked nor the traveller's own."""
    as_planned = flexible.shifts(plan, search, today)[0]
    for query in as_planned.queries:
        if isinstance(query, FlightQuery):
            return query
    raise PlanError("The trip has no flight still to choose, so there are no airports to compare.")


def detours(plan: Plan, ticket: FlightQuery) -> list[Detour]:
    """One end changes at a time, both ways."""
    ends = {codes for leg in ticket.legs for codes in (leg.origins, leg.destinations)}
    used = {code for codes in ends for code in codes}
    found = []
    for place in dict.fromkeys(end for leg in legs_of(plan) for end in (leg.origin, leg.destination)):
        own = airport_codes(plan, place)
        if own in ends:
            nearby = (*airports_for(place), *other_airports(place, REACH_KM))
            others = [airport for airport in nearby if airport.code not in used]
            found += [Detour(a, place, _through(ticket, own, a)) for a in others[:TRIED_AT_EACH_END]]
    return found


def _through(ticket: FlightQuery, own: tuple[str, ...], other: Airport) -> FlightQuery:
    def swapped(codes: tuple[str, ...]) -> tuple[str, ...]:
        return (other.code,) if codes == own else codes

    legs = (
        replace(leg, origins=swapped(leg.origins), destinations=swapped(leg.destinations))
        for leg in ticket.legs
    )
    return replace(ticket, legs=tuple(legs))
