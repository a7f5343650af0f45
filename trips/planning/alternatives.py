"""What selecting an offer from a search on other dates or airports would mean, told beforehand."""

from providers.offers import FlightOffer, Offer, StayOffer
from trips.planning import words
from trips.planning.items import items_for
from trips.planning.legs import is_home_leg, leg_number, legs_of
from trips.planning.needs import is_travellers_own, stay_query
from trips.planning.plan import Plan


def obstacle(offer: Offer, plan: Plan) -> str:
    """Why its place or its dates keep it out of the trip; empty if they don't."""
    if isinstance(offer, StayOffer):
        return _other_nights(offer, plan)
    legs = {leg.number: leg for leg in legs_of(plan)}
    for item in items_for(offer, plan.brief.party):
        leg = legs.get(leg_number(item, plan) or 0)
        if leg is None:
            return "These airports don't serve any of this trip's journeys. Change its places in the brief."
        if item.first_day != leg.day and not is_home_leg(plan, leg.number):
            return f"{leg} is on {words.day(leg.day)}. To fly on another day, change the nights in the brief."
    return ""


def upheaval(offer: Offer, plan: Plan) -> str:
    """How a flight from home or back would move the trip; empty if it wouldn't."""
    if not isinstance(offer, FlightOffer) or obstacle(offer, plan):
        return ""
    planned = {leg.number: leg.day for leg in legs_of(plan)}
    moves = [
        f"{'leave' if number == 1 else 'fly home'} on {words.day(item.first_day)}"
        for item in items_for(offer, plan.brief.party)
        if (number := leg_number(item, plan)) and item.first_day and item.first_day != planned[number]
    ]
    if not moves:
        return ""
    return (
        f"Selecting one of these moves your trip: you would {words.listing(moves)}. "
        "Stays are searched for again and the days re-planned. You can undo it."
    )


def _other_nights(stay: StayOffer, plan: Plan) -> str:
    own = plan.without(item for item in plan.items if not is_travellers_own(item))
    spans = [(stop.arrive, stop.depart) for stop in plan.stops]
    spans += [(rest.check_in, rest.check_out) for stop in plan.stops if (rest := stay_query(own, stop))]
    if (stay.check_in, stay.check_out) in spans:
        return ""
    return (
        f"These prices are for {words.span(stay.check_in, stay.check_out)}, which aren't your trip's nights, "
        "so they can't be selected. Move the trip first, under Flexible dates or in the brief."
    )
