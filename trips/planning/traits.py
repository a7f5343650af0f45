"""The few named things about an offer for which a traveller can have a taste."""

from collections.abc import Mapping, Sequence
from statistics import median

from providers.geo import Position
from providers.offers import Experience, FlightOffer, Offer, RoomType, StayOffer
from providers.queries import Amenity
from trips.planning.brief import Brief, Comfort
from trips.planning.plan import Plan
from trips.planning.worth import amount_of, km_from_sights

Traits = Mapping[str, float]  # by name, such as "flight.nonstop"; one that is left out is 0

_EARLY_HOUR, _NOON, _LATE_HOUR = 9, 12, 17
_FURTHEST = 2.0  # steps from the list's middle, so that one freak offer can't dominate
# One step of each trait that is a matter of degree. The others are 0 or 1.
_STEPS = {"cheap": 0.3, "quick": 3.0, "stars": 1.0, "rated": 0.4, "central": 2.0, "famous": 2.0}


def traits_of(offers: Sequence[Offer], plan: Plan, sights: Sequence[Position]) -> dict[str, Traits]:
    """By id, for offers of one kind. What is unknown is middling; what the brief settles is left out."""
    typical, settled = typical_cost(offers, plan), _settled_by(plan.brief)
    measured = {offer.id: _measured(offer, amount_of(offer, plan) / typical, sights) for offer in offers}
    traits: dict[str, dict[str, float]] = {offer.id: {} for offer in offers}
    for name in dict.fromkeys(name for one in measured.values() for name in one):
        key = f"{offers[0].kind}.{name}"
        known = {id_: value for id_, one in measured.items() if (value := one.get(name, 0)) is not None}
        if key in settled or not known:
            continue
        middle = median(known.values())
        for id_, own in traits.items():
            value = known.get(id_, middle)
            if name in _STEPS:
                value = max(-_FURTHEST, min(_FURTHEST, (value - middle) / _STEPS[name]))
            if value:
                own[key] = round(float(value), 2)
    return dict(traits)


def typical_cost(offers: Sequence[Offer], plan: Plan) -> float:
    return median([cost for offer in offers if (cost := amount_of(offer, plan))] or [1.0])


def _measured(offer: Offer, cost: float, sights: Sequence[Position]) -> dict[str, float | None]:
    match offer:
        case FlightOffer():
            hours = [journey.departs.hour for journey in offer.journeys]
            return {
                "cheap": -cost or None,
                "nonstop": not offer.stops,
                "quick": -offer.minutes / 60 / len(hours),
                "early": min(hours) < _EARLY_HOUR,
                "morning": hours[0] < _NOON,
                "late": hours[-1] >= _LATE_HOUR,
                "bag": None if offer.checked_bags is None else offer.checked_bags > 0,
                "refundable": offer.refunds.allowed if offer.refunds else None,
            }
        case StayOffer():
            km = km_from_sights(offer.position, sights)
            return {
                "cheap": -cost or None,
                "stars": offer.stars,
                "rated": offer.rating,
                "central": None if km is None else -km,
                "whole": offer.room_type is RoomType.ENTIRE_PLACE,
                "breakfast": Amenity.BREAKFAST in offer.amenities,
                "pool": Amenity.POOL in offer.amenities,
                "refundable": offer.refundable,
            }
        case Experience():
            free = not offer.price.amount if offer.price else None
            return {"free": free, "famous": offer.prominence} | {i.value: 1 for i in offer.interests}
    return {}


def _settled_by(brief: Brief) -> set[str]:
    needs = brief.requirements
    settled = {f"experience.{interest}" for interest in brief.interests}
    settled |= {f"stay.{amenity}" for amenity in needs.amenities}
    if brief.comfort is not Comfort.STANDARD:
        settled |= {"flight.cheap", "stay.cheap", "stay.stars", "experience.free"}
    if needs.min_stars:
        settled.add("stay.stars")
    if needs.room_types:
        settled.add("stay.whole")
    if needs.earliest_departure or needs.latest_departure:
        settled |= {"flight.early", "flight.morning", "flight.late"}
    return settled
