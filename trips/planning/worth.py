"""What an offer is worth to this traveller, price aside, in the plan's currency.

Worth less cost orders a list; with a budget, the fit spends spare money where it buys the most worth. The
figures are model-written judgement, not measurements.
"""

from collections.abc import Sequence
from statistics import fmean, median

from providers.geo import Position
from providers.money import Money
from providers.offers import Experience, FlightOffer, GroundOffer, Journey, Offer, RoomType, StayOffer
from providers.queries import Mode
from trips.planning.brief import Comfort
from trips.planning.items import items_for
from trips.planning.plan import Kind, Plan
from trips.planning.requirements import assess

# US dollars, for each traveller.
_HOUR = {Comfort.BUDGET: 7, Comfort.STANDARD: 16, Comfort.UPSCALE: 30, Comfort.LUXURY: 60}
_POINT_OF_PROMINENCE = 12
_FREE_SIGHT_APPEAL = 2.5  # a ticket is worth only what it adds over a free sight in the same hours
# Hours of travel that each of these is as bad as.
_AIRPORT = 3.0
_CONNECTION = 1.5
_UNSOCIAL_HOUR = 4.0
_HOUR_BY_MODE = {Mode.TRAIN: 0.9, Mode.FERRY: 1.1, Mode.CAR: 1.4, Mode.BUS: 1.7}
# Shares of the town's middling price, for one to five stars.
_STARS = {
    Comfort.BUDGET: (0.55, 0.7, 0.78, 0.82, 0.85),
    Comfort.STANDARD: (0.1, 0.6, 1.1, 1.35, 1.5),
    Comfort.UPSCALE: (0.0, 0.3, 1.0, 1.9, 2.4),
    Comfort.LUXURY: (0.0, 0.1, 0.7, 2.0, 5.0),
}
_POINT_OF_RATING = 0.35
_KM_FROM_SIGHTS = 0.06
_SHARED_ROOM = 1.5  # unless they travel on a shoestring, a dormitory is the last resort
_UNCONFIRMED = 0.3  # of its price, for each requirement that an offer can't be shown to meet
SIGHT_REACH_KM = 25


def cost_of(offer: Offer, plan: Plan) -> Money | None:
    """For the whole party, in the plan's currency."""
    price = (
        offer.price * plan.brief.party.size if isinstance(offer, Experience) and offer.price else offer.price
    )
    return plan.convert(price) if price else None


def worths(offers: Sequence[Offer], plan: Plan, sights: Sequence[Position]) -> dict[str, float]:
    """By offer id. Stays are judged against the others in the list."""
    dollar = _dollar(plan)
    hour = _HOUR[plan.brief.comfort] * dollar * plan.brief.party.size
    stay_costs = [amount_of(offer, plan) for offer in offers if isinstance(offer, StayOffer) and offer.price]
    middling = median(stay_costs) if stay_costs else 100 * dollar

    def worth(offer: Offer) -> float:
        match offer:
            case FlightOffer():
                return -hour * sum(map(_hours_lost, offer.journeys))
            case GroundOffer():
                return -hour * offer.minutes / 60 * _HOUR_BY_MODE.get(offer.mode, 1)
            case StayOffer():
                return middling * _stay_appeal(offer, plan, sights)
            case Experience():
                appeal = offer.prominence + len(set(offer.interests) & set(plan.brief.interests))
                points = appeal - _FREE_SIGHT_APPEAL
                return amount_of(offer, plan) + points * point_of_prominence(plan)

    def doubt(offer: Offer) -> float:
        unconfirmed = {
            d.requirement for item in items_for(offer, plan.brief.party) for d in assess(item, plan)
        }
        return _UNCONFIRMED * amount_of(offer, plan) * len(unconfirmed)

    return {offer.id: worth(offer) - doubt(offer) for offer in offers}


def point_of_prominence(plan: Plan) -> float:
    return _POINT_OF_PROMINENCE * _dollar(plan) * plan.brief.party.size


def planned_sights(plan: Plan) -> list[Position]:
    return [item.position for item in plan.of_kind(Kind.VISIT) if item.position]


def km_from_sights(position: Position | None, sights: Sequence[Position]) -> float | None:
    """The average, over those in the same town."""
    distances = [km for sight in sights if position and (km := position.km_to(sight)) <= SIGHT_REACH_KM]
    return fmean(distances) if distances else None


def amount_of(offer: Offer, plan: Plan) -> float:
    cost = cost_of(offer, plan)
    return float(cost.amount) if cost else 0.0


def _dollar(plan: Plan) -> float:
    return float((plan.convert(Money.of(1000, "USD")) or Money.of(1000, "USD")).amount) / 1000


def _hours_lost(journey: Journey) -> float:
    leaves, lands = journey.departs.hour, journey.arrives.hour
    unsocial = (leaves < 7) + 2 * (leaves < 5) + (lands >= 22 or lands < 6) + 2 * (lands < 5)
    return journey.minutes / 60 + _AIRPORT + _CONNECTION * journey.stops + _UNSOCIAL_HOUR * unsocial


def _stay_appeal(stay: StayOffer, plan: Plan, sights: Sequence[Position]) -> float:
    comfort = plan.brief.comfort
    unrated = 3 if stay.room_type is RoomType.ENTIRE_PLACE else 2  # flats have no stars to give
    appeal = _STARS[comfort][min(5, max(1, stay.stars or unrated)) - 1]
    appeal += _POINT_OF_RATING * ((stay.rating or 4.0) - 4.2)
    appeal -= _KM_FROM_SIGHTS * min(10.0, km_from_sights(stay.position, sights) or 3.0)
    may_be_shared = stay.room_type is RoomType.SHARED_ROOM or (not stay.room_type and (stay.stars or 0) < 3)
    if may_be_shared and comfort is not Comfort.BUDGET:
        appeal -= _SHARED_ROOM
    return appeal
