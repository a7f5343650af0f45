"""Quoting a trip's flights and stays again, without choosing others."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from providers.offers import FlightOffer, Offer, StayOffer
from providers.queries import Cabin, FlightQuery, RatesQuery, StayQuery
from providers.results import Result
from trips.planning import words
from trips.planning.conditions import with_rates
from trips.planning.items import items_for
from trips.planning.legs import flight_query, leg_number, legs_of
from trips.planning.market import same_as
from trips.planning.needs import Search, query_for_nights
from trips.planning.plan import Change, Item, Kind, Plan, PlanError


def refresh(plan: Plan, search: Search, *, only: Offer | None = None) -> Change:
    """What can't be found again keeps its old price, which shows its age."""
    tickets: dict[Offer, list[Item]] = {}
    for item in plan.of_kind(Kind.FLIGHT, Kind.STAY):
        if item.offer and item.offer.price and item.receipt == item.offer.receipt and not item.booked:
            tickets.setdefault(item.offer, []).append(item)
    wanted = (offer for offer in tickets if only in (None, offer))
    queries = {offer: query for offer in wanted if (query := query_for(offer, tickets[offer], plan))}
    if not plan.items:
        raise PlanError("Nothing in the trip has a price to refresh yet.")
    *results, rates = search([*queries.values(), RatesQuery()])
    notes = []
    for offer, result in zip(queries, results, strict=True):
        old, title = tickets[offer], words.listing(item.title for item in tickets[offer])
        fresh = same_as(offer, result.offers)
        if fresh and fresh.price:
            plan = plan.without(old).with_items(*_requoted(old, fresh, plan))
        notes.append(f"{title}: {_outcome(offer, fresh, result)}")
    return Change(with_rates(plan, [rates], renew=True), "Refreshed the prices", tuple(notes))


def query_for(offer: Offer, items: Sequence[Item], plan: Plan) -> FlightQuery | StayQuery | None:
    if isinstance(offer, FlightOffer):
        days = {leg_number(item, plan): item.first_day for item in items}
        legs = [leg for leg in legs_of(plan) if days.get(leg.number) == leg.day]
        if len(legs) != len(items):
            return None
        cabin = plan.brief.requirements.cabin or min(
            (seg.cabin for way in offer.journeys for seg in way.segments), key=list(Cabin).index
        )
        return replace(flight_query(plan, legs), cabin=cabin)
    if isinstance(offer, StayOffer) and (stop := plan.stop_on(offer.check_in)):
        query = query_for_nights(plan, stop, offer.check_in, offer.check_out)
        return query and replace(query, name=offer.name, amenities=())
    return None


def _requoted(old: Sequence[Item], fresh: Offer, plan: Plan) -> Iterator[Item]:
    for was, now in zip(old, items_for(fresh, plan.brief.party), strict=True):
        yield replace(now, pinned=was.pinned, chosen=was.chosen, note=was.note)


def _outcome(old: Offer, fresh: Offer | None, result: Result) -> str:
    if not result.answered:
        return f"not checked. {result.problem}"
    if not (fresh and fresh.price):
        return "not among today's results, so its old price still shows."
    basis = " (a sample)" if fresh.receipt.synthetic else ""
    return (
        f"still {fresh.price}{basis}."
        if fresh.price == old.price
        else f"was {old.price}, now {fresh.price}{basis}."
    )
