"""The terms of practice bookings: a sample's own conditions, applied as a seller would apply them."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from django.utils import timezone

from providers.money import Money
from providers.offers import Condition, FlightOffer, Journey, Offer, StayOffer
from providers.queries import FlightLeg, FlightQuery, OfferQuery
from providers.sources.base import offer_id
from trips.bookings.models import Booking
from trips.bookings.terms import Terms, conditions_of
from trips.planning.market import same_as
from trips.planning.needs import Search, query_for_nights
from trips.planning.plan import Item, Plan, PlanError
from trips.planning.refresh import query_for

GONE = "That sample is no longer on offer. Search again and choose another."


def to_book(items: Sequence[Item], plan: Plan, search: Search) -> Terms:
    offer = items[0].offer
    assert offer is not None
    fresh = same_as(offer, _samples(query_for(offer, items, plan), search))
    if not isinstance(fresh, FlightOffer | StayOffer):
        raise PlanError(GONE)
    return Terms.for_offer(replace(fresh, id=offer.id))


def to_change(booking: Booking, days: Sequence[date], plan: Plan, search: Search) -> Terms:
    """`days` are those of a ticket's journeys, or a stay's check-in and check-out."""
    old = booking.items[0].offer
    assert isinstance(old, FlightOffer | StayOffer)
    assert old.price is not None
    if isinstance(old, StayOffer):
        stay = _moved_stay(old, days, booking.currency, plan, search)
        return replace(Terms.for_offer(stay), amount=stay.price and stay.price - old.price)
    ticket, fee = _moved_ticket(old, days, booking.currency, search), _fee(old.changes, booking)
    assert ticket.price is not None
    fare = max(ticket.price, old.price)
    parts = f"The fare's difference is {fare - old.price} and the fee {fee}. A lower fare isn't refunded."
    moved = Terms.for_offer(replace(ticket, price=fare))
    return replace(moved, amount=fare - old.price + fee, conditions=(parts, *moved.conditions))


def to_cancel(booking: Booking) -> Terms:
    offer, nothing, refund = booking.items[0].offer, Money.of(0, booking.currency), None
    if isinstance(offer, FlightOffer) and offer.refunds and offer.price:
        refund = (
            max(offer.price - _fee(offer.refunds, booking), nothing) if offer.refunds.allowed else nothing
        )
    elif isinstance(offer, StayOffer) and (until := offer.free_cancellation_until):
        refund = booking.money if timezone.now() < until else nothing
    elif isinstance(offer, StayOffer) and offer.refundable is not None:
        refund = booking.money if offer.refundable else nothing
    return Terms(booking.items, refund and refund * -1, tuple(conditions_of(offer)[-1:]))


def _moved_stay(old: StayOffer, days: Sequence[date], currency: str, plan: Plan, search: Search) -> StayOffer:
    stop = plan.stop_on(old.check_in) or plan.stop_on(days[0])
    query = query_for_nights(plan, stop, days[0], days[1]) if stop else None
    query = query and replace(
        query, name=old.name, amenities=(), party=old.party, rooms=old.rooms, currency=currency
    )
    stay = same_as(old, _samples(query, search))
    if not isinstance(stay, StayOffer):
        raise PlanError(f"{old.name} has no sample rate for those nights.")
    return stay


def _moved_ticket(old: FlightOffer, days: Sequence[date], currency: str, search: Search) -> FlightOffer:
    """The flights most like the old ones. A journey whose day is the same stays as it is."""
    legs = tuple(
        FlightLeg((way.origin.code,), (way.destination.code,), day)
        for way, day in zip(old.journeys, days, strict=True)
    )
    query = FlightQuery(
        legs=legs, party=old.party, cabin=old.journeys[0].segments[0].cabin, currency=currency
    )
    offers = [offer for offer in _samples(query, search) if isinstance(offer, FlightOffer)]
    if not offers:
        raise PlanError("There is no sample flight on those days.")
    best = min(
        offers,
        key=lambda new: (new.airlines != old.airlines, sum(map(_unlikeness, old.journeys, new.journeys))),
    )
    there, *back = journeys = tuple(
        was if was.departs.date() == day else now
        for was, now, day in zip(old.journeys, best.journeys, days, strict=True)
    )
    if back and back[0].departs <= there.arrives:
        raise PlanError("The flight home would leave before you arrive.")
    return replace(old, id=offer_id("f", old.id, *days), journeys=journeys, price=best.price)


def _unlikeness(old: Journey, new: Journey) -> int:
    return abs(old.departs.hour - new.departs.hour) + 6 * abs(old.stops - new.stops)


def _fee(condition: Condition | None, booking: Booking) -> Money:
    return (condition and condition.penalty) or Money.of(0, booking.currency)


def _samples(query: OfferQuery | None, search: Search) -> list[Offer]:
    results = search([query], listed=False) if query else []
    return [offer for result in results for offer in result.offers if offer.receipt.source == "sample"]
