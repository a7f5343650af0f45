"""Getting between an airport and a town that is well away from it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date

from providers import atlas
from providers.offers import GroundOffer, Receipt
from providers.places import Place
from providers.queries import GroundQuery, Mode
from providers.results import Result
from trips.planning import words
from trips.planning.items import endpoint, items_for
from trips.planning.legs import ground_query, leg_number, legs_of
from trips.planning.needs import Search
from trips.planning.plan import Endpoint, Item, Kind, Plan
from trips.planning.worth import cost_of, worths

# Any nearer, and the local transport allowance pays for it.
TRANSFER_KM = 45
LONG_TRANSFER_MINUTES = 120


def transfers_for(flights: Iterable[Item], plan: Plan, search: Search) -> dict[str, tuple[Item, ...]]:
    """The transfers that each flight needs, by its id."""
    needed = {flight.id: list(_queries(flight, plan)) for flight in flights if flight.kind is Kind.FLIGHT}
    queries = list(dict.fromkeys(query for some in needed.values() for query in some))
    items = {
        query: _transfer(query, result, plan)
        for query, result in zip(queries, search(queries, listed=False), strict=True)
    }
    return {flight_id: tuple(items[query] for query in some) for flight_id, some in needed.items()}


def with_transfers(plan: Plan, search: Search) -> Plan:
    """Exactly those that the plan's flights need."""
    plan = plan.without(item for item in plan.items if item.transfer and not item.is_fixed)
    fixed = {item.id for item in plan.items}
    needed = transfers_for(plan.items, plan, search).values()
    return plan.with_items(*(item for some in needed for item in some if item.id not in fixed))


def long_way_to_the_airport(plan: Plan) -> Iterator[str]:
    """A warning, where the flight home leaves from another of the stops than the last."""
    for item in plan.items:
        if item.transfer and (item.minutes or 0) >= LONG_TRANSFER_MINUTES and len(plan.stops) > 1:
            last, airport = plan.stops[-1], item.destination
            if item.first_day == last.depart and airport and (there := airport.position):
                for town in dict.fromkeys(stop.place for stop in plan.stops[:-1]):
                    if town.position and town.position.km_to(there) <= 2 * TRANSFER_KM:
                        yield (
                            f"Your last night is in {last.place.name}, about "
                            f"{words.duration(item.minutes or 0)} from your flight at {airport.name}. "
                            f"It is safer to spend the last night in {town.name}."
                        )
                        return


def last_night_by_the_airport(before: Plan, after: Plan) -> Iterator[str]:
    """Why a tour has come to end where it began."""
    *earlier, last = (stop.place for stop in after.stops)
    if last in earlier and not (before.stops and before.stops[-1].place == last):
        yield f"You go back to {last.name} for the last night, to be near your flight."


def _queries(flight: Item, plan: Plan) -> Iterator[GroundQuery]:
    number = leg_number(flight, plan)
    leg = next((leg for leg in legs_of(plan) if leg.number == number), None)
    if leg is None:
        return
    if flight.first_day and (airport := _if_far(flight.origin, leg.origin)):
        yield ground_query(plan, leg.origin, airport, flight.first_day)
    if flight.last_day and (airport := _if_far(flight.destination, leg.destination)):
        yield ground_query(plan, airport, leg.destination, flight.last_day)


def _if_far(end: Endpoint | None, town: Place) -> Place | None:
    """The airport as a place, if it is a long way from the town or over the water."""
    if not (airport := end and atlas.airport(end.name)):
        return None
    code = airport.code
    place = Place(id=code, name=code, country=airport.country, position=airport.position, zone=airport.zone)
    is_far = airport.position.km_to(town.position) > TRANSFER_KM
    return place if is_far or not atlas.same_landmass(place, town) else None


def _transfer(query: GroundQuery, result: Result, plan: Plan) -> Item:
    no_driving = plan.brief.requirements.no_driving
    ways = [
        way
        for way in result.offers
        if isinstance(way, GroundOffer) and not (no_driving and way.mode is Mode.CAR)
    ]
    if not ways:
        return _unknown_transfer(query.origin, query.destination, query.day)
    worth = worths(ways, plan, ())
    best = max(
        ways, key=lambda way: worth[way.id] - float(cost.amount if (cost := cost_of(way, plan)) else 0)
    )
    (item,) = items_for(best, plan.brief.party)
    return replace(item, title=f"Transfer: {item.title}", end=item.start, transfer=True)


def _unknown_transfer(origin: Place, destination: Place, day: date) -> Item:
    return Item(
        id=f"transfer-{origin.id}-{destination.id}-{day}",
        kind=Kind.GROUND,
        title=f"Transfer: {origin.name} to {destination.name}",
        start=day,
        end=day,
        receipt=Receipt(source="estimate", estimated=True),
        origin=endpoint(origin),
        destination=endpoint(destination),
        transfer=True,
    )
