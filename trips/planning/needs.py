"""What a plan still has to find, and the queries that would find it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import groupby
from typing import Protocol

from providers.atlas import airports_for
from providers.offers import FlightOffer, GroundOffer
from providers.places import Place
from providers.queries import ExperienceQuery, FlightQuery, Mode, Query, StayQuery
from providers.results import Result
from trips.planning.brief import Need
from trips.planning.legs import Leg, flight_query, ground_query, is_home_leg, leg_number, legs_of
from trips.planning.plan import Item, Kind, Plan, Stop, days_between
from trips.planning.provenance import claimed_source

# Door to door, no flight beats a journey over land of this length, so none is searched for.
QUICK_OVER_LAND_MINUTES = 270


class Search(Protocol):
    """Runs queries side by side; `listed` ones are also shown. A kind with no source comes back empty."""

    def __call__(self, queries: Sequence[Query], *, listed: bool = True) -> Sequence[Result]: ...


@dataclass(frozen=True)
class Passage:
    """One leg, or the two home legs where one ticket can cover both."""

    legs: tuple[Leg, ...]
    flights: FlightQuery | None
    over_land: tuple[tuple[GroundOffer, ...], ...]  # for each leg

    def __str__(self) -> str:
        first, last = self.legs[0], self.legs[-1]
        if len(self.legs) == 1:
            return str(first)
        return f"{first} and back" + ("" if last.origin == first.destination else f" from {last.origin.name}")


def is_travellers_own(item: Item) -> bool:
    """Whether re-planning must leave it alone."""
    is_own_price = item.price is not None and claimed_source(item.receipt.source) == "traveller"
    return item.offer is None or item.is_fixed or is_own_price


def passages(plan: Plan, search: Search, earlier: Sequence[Item] = ()) -> list[Passage]:
    """The legs that nothing in the plan makes yet. A one-way ticket picked `earlier` rules out a return."""
    served = {leg_number(item, plan) for item in plan.items if item.is_transport}
    legs = [
        leg
        for leg in legs_of(plan)
        if leg.number not in served
        and (plan.brief.transport is Need.SEARCH or not is_home_leg(plan, leg.number))
    ]
    results = search([ground_query(plan, leg.origin, leg.destination, leg.day) for leg in legs], listed=False)
    ways = {
        leg: tuple(offer for offer in result.offers if isinstance(offer, GroundOffer))
        for leg, result in zip(legs, results, strict=True)
    }
    flown = [leg for leg in legs if _may_fly(leg, ways[leg], plan)]
    singles = {
        leg_number(item, plan)
        for item in earlier
        if item.chosen and isinstance(item.offer, FlightOffer) and len(item.offer.journeys) == 1
    }
    ticket = tuple(leg for leg in flown if is_home_leg(plan, leg.number) and leg.number not in singles)
    groups: list[tuple[Leg, ...]] = [ticket] if len(ticket) == 2 else []
    groups += [(leg,) for leg in legs if not (len(ticket) == 2 and leg in ticket)]
    return [
        Passage(
            group, flight_query(plan, group) if group[0] in flown else None, tuple(ways[leg] for leg in group)
        )
        for group in groups
    ]


def stay_query(plan: Plan, stop: Stop) -> StayQuery | None:
    """For the stop's longest run of nights with no bed; None where there is nothing to search for."""
    if plan.brief.lodging is not Need.SEARCH:
        return None
    stays = [(s.first_day, s.last_day) for s in plan.of_kind(Kind.STAY) if s.first_day and s.last_day]
    nights = days_between(stop.arrive, stop.depart)[:-1]
    runs = groupby(nights, key=lambda night: any(first <= night < last for first, last in stays))
    bare = max((list(run) for has_bed, run in runs if not has_bed), key=len, default=None)
    return query_for_nights(plan, stop, bare[0], bare[-1] + timedelta(days=1)) if bare else None


def query_for_nights(plan: Plan, stop: Stop, check_in: date, check_out: date) -> StayQuery | None:
    if not isinstance(stop.place, Place) or check_out <= check_in:
        return None
    return StayQuery(
        place=stop.place,
        check_in=check_in,
        check_out=check_out,
        party=plan.brief.party,
        rooms=plan.brief.room_count,
        amenities=plan.brief.requirements.amenities,
        currency=plan.currency,
    )


def from_the_guide(query: StayQuery) -> StayQuery:
    return replace(query, unquoted=True, amenities=())


def sight_queries(plan: Plan) -> list[ExperienceQuery]:
    places = dict.fromkeys(stop.place for stop in plan.stops if isinstance(stop.place, Place))
    return [ExperienceQuery(place=place) for place in places]


def _may_fly(leg: Leg, ways: Sequence[GroundOffer], plan: Plan) -> bool:
    wanted = plan.brief.requirements
    if wanted.no_flying or leg.mode not in (None, Mode.FLIGHT):
        return False
    if airports_for(leg.origin)[0] in airports_for(leg.destination):
        return False
    allowed = (way for way in ways if not (wanted.no_driving and way.mode is Mode.CAR))
    return leg.mode is Mode.FLIGHT or all(way.minutes > QUICK_OVER_LAND_MINUTES for way in allowed)
