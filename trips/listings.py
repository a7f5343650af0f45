"""A stored search as it stands against the plan now: what cards and the model are both told."""

from collections.abc import Sequence
from dataclasses import dataclass

from providers import gateway
from providers.money import Money
from providers.offers import FlightOffer, Offer, StayOffer
from providers.queries import ExperienceQuery, FlightQuery, GroundQuery, OfferQuery, Query, StayQuery
from providers.results import Result
from trips import ranking
from trips.models import Listing, Trip
from trips.planning.budget import budget_of
from trips.planning.commitments import displaced
from trips.planning.items import items_for
from trips.planning.legs import flight_query, legs_of
from trips.planning.plan import Plan
from trips.planning.provenance import remarks_on
from trips.planning.requirements import Doubt, assess
from trips.planning.search_words import outcome_of, remarks_of, title_of
from trips.planning.selection import breaks_a_ticket, is_selected
from trips.planning.worth import cost_of, km_from_sights, planned_sights
from trips.searches import offers_in, result_of

SHOWN_AT_FIRST = 5
_RECENT = 120


@dataclass(frozen=True, kw_only=True)
class Candidate:
    offer: Offer
    cost: Money | None  # for the whole party, in the plan's currency
    difference: Money | None  # against what it would replace
    selected: bool
    fits_budget: bool
    badges: Sequence[str]
    doubts: Sequence[Doubt]
    km_from_sights: float | None
    remarks: Sequence[str]

    @property
    def suits(self) -> bool:
        return not any(doubt.broken for doubt in self.doubts)


@dataclass(frozen=True)
class Shortlist:
    listing_id: int
    result: Result
    candidates: Sequence[Candidate]

    @property
    def title(self) -> str:
        return title_of(self.result.query)

    @property
    def outcome(self) -> str:
        return outcome_of(self.result)

    @property
    def remarks(self) -> list[str]:
        return remarks_of(self.result)


def present(listing: Listing, plan: Plan) -> Shortlist:
    result = result_of(listing)
    return Shortlist(listing.pk, result, candidates(offers_in(listing, result), result.query, plan))


def candidates(offers: Sequence[Offer], query: Query, plan: Plan) -> list[Candidate]:
    won, sights, remaining = ranking.badges(offers, plan), planned_sights(plan), budget_of(plan).remaining
    # The offers of one search all meet the same need, so any of them would take the place of the same items.
    typical = items_for(offers[0], plan.brief.party) if offers else ()
    old = [item.price and plan.convert(item.price) for item in displaced(plan, typical)]
    saved = Money.sum(filter(None, old), plan.currency)
    is_comparable = old and all(old) and not breaks_a_ticket(plan, typical)

    def candidate(offer: Offer) -> Candidate:
        cost, selected = cost_of(offer, plan), is_selected(offer, plan)
        items = items_for(offer, plan.brief.party)
        extra = cost - saved if cost and not selected else None
        nonstop = ["Nonstop"] if isinstance(offer, FlightOffer) and not offer.stops else []
        return Candidate(
            offer=offer,
            cost=cost,
            difference=extra if is_comparable else None,
            selected=selected,
            fits_budget=remaining is None or (extra or remaining * 0) <= remaining,
            badges=[*won.get(offer.id, ()), *nonstop],
            doubts=[doubt for item in items for doubt in assess(item, plan)],
            km_from_sights=km_from_sights(offer.position, sights) if isinstance(offer, StayOffer) else None,
            remarks=remarks_on(offer, query),
        )

    return [candidate(offer) for offer in offers]


def current(trip: Trip, kinds: Sequence[str]) -> list[Shortlist]:
    return [present(listing, trip.plan) for listing in in_force(trip, kinds)]


def in_force(trip: Trip, kinds: Sequence[str]) -> list[Listing]:
    """The newest list for each leg or stop of the plan as it now is, in the order of travel."""
    recent = trip.listings.filter(search__kind__in=kinds).order_by("-pk").values_list("pk", "search__query")
    newest: dict[tuple[int, str, bool], int] = {}
    for listing_id, stored in recent[:_RECENT]:
        query = gateway.load_query(stored)
        if (place := _place_in_plan(query, trip.plan)) is not None:
            newest.setdefault((place, query.kind, getattr(query, "unquoted", False)), listing_id)
    listings = trip.listings.select_related("search").in_bulk(newest.values())
    return [listings[listing_id] for _, listing_id in sorted(newest.items())]


def _place_in_plan(query: Query, plan: Plan) -> int | None:
    """The number of the leg or stop that a query is for, if its places, dates and party still hold."""
    if isinstance(query, ExperienceQuery):
        places = [stop.place for stop in plan.stops] or [wanted.place for wanted in plan.brief.destinations]
        return places.index(query.place) if query.place in places and not query.text else None
    if not isinstance(query, OfferQuery) or query.party != plan.brief.party:
        return None
    match query:
        case StayQuery():
            nights = [(stop.place, stop.arrive, stop.depart) for stop in plan.stops]
            wanted = (query.place, query.check_in, query.check_out)
            return nights.index(wanted) if wanted in nights and not query.name else None
        case GroundQuery():
            same = (query.origin, query.destination, query.day)
            return next(
                (leg.number for leg in legs_of(plan) if (leg.origin, leg.destination, leg.day) == same), None
            )
        case FlightQuery():
            numbers = {flight_query(plan, [leg]).legs[0]: leg.number for leg in legs_of(plan)}
            return numbers[query.legs[0]] if all(leg in numbers for leg in query.legs) else None
