"""Turning offers into the items of a plan."""

from datetime import timedelta

from providers.money import Money
from providers.offers import Experience, FlightOffer, GroundOffer, Offer, StayOffer
from providers.places import Airport, Place
from providers.queries import Mode, Party
from trips.planning.plan import Endpoint, Item, Kind, Plan


def days_on_the_road(minutes: int) -> int:
    """How many midnights a ground leg passes if it leaves at 09:00."""
    return (9 * 60 + minutes) // (24 * 60)


def endpoint(place: Airport | Place) -> Endpoint:
    name = place.code if isinstance(place, Airport) else place.name
    return Endpoint(name=name, position=place.position, zone=place.zone)


def items_for(offer: Offer, party: Party) -> tuple[Item, ...]:
    """Ids derive from the offer's, so choosing an offer twice is the same as once."""
    match offer:
        case FlightOffer():
            return _flights(offer)
        case StayOffer():
            return (_stay(offer),)
        case GroundOffer():
            return (_ground_leg(offer),)
        case Experience():
            return (activity(offer, party),)


def activity(experience: Experience, party: Party) -> Item:
    """Not yet on any day. Children count as adults, since their discounts are unknown."""
    return Item(
        id=experience.id,
        kind=Kind.MEAL if experience.category == "restaurant" else Kind.VISIT,
        title=experience.name,
        price=experience.price * party.size if experience.price else None,
        receipt=experience.receipt,
        position=experience.position,
        opening_hours=experience.opening_hours,
        minutes=experience.minutes,
        placeholder=experience.generic,
        offer=experience,
    )


def ticket_price(item: Item, experience: Experience, plan: Plan) -> Money | None:
    """For the party. The food allowance pays for a restaurant that the scheduler picked."""
    if item.kind is Kind.MEAL and not item.chosen:
        return Money.of(0, plan.currency)
    return experience.price * plan.brief.party.size if experience.price else None


def _flights(offer: FlightOffer) -> tuple[Item, ...]:
    included = Money.of(0, offer.price.currency) if offer.price else None
    return tuple(
        Item(
            id=f"{offer.id}-{index + 1}",
            kind=Kind.FLIGHT,
            title=f"{journey.origin.code} to {journey.destination.code}",
            start=journey.departs,
            end=journey.arrives,
            price=included if index else offer.price,
            receipt=offer.receipt,
            origin=endpoint(journey.origin),
            destination=endpoint(journey.destination),
            mode=Mode.FLIGHT,
            offer=offer,
            journey=index,
        )
        for index, journey in enumerate(offer.journeys)
    )


def _stay(offer: StayOffer) -> Item:
    return Item(
        id=offer.id,
        kind=Kind.STAY,
        title=offer.name,
        start=offer.check_in,
        end=offer.check_out,
        price=offer.price,
        receipt=offer.receipt,
        position=offer.position,
        offer=offer,
    )


def _ground_leg(offer: GroundOffer) -> Item:
    return Item(
        id=offer.id,
        kind=Kind.GROUND,
        title=f"{offer.origin.name} to {offer.destination.name} by {offer.mode}",
        start=offer.day,
        end=offer.day + timedelta(days=days_on_the_road(offer.minutes)),
        price=offer.price,
        receipt=offer.receipt,
        minutes=offer.minutes,
        origin=endpoint(offer.origin),
        destination=endpoint(offer.destination),
        mode=offer.mode,
        offer=offer,
    )
