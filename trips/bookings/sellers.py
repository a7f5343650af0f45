"""How each kind of seller is asked for its terms, told to act, and asked whether it did."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date

from providers.offers import FlightOffer
from providers.orders import OfferGone, Order, OrderRefused, PassengerDetails, Quote
from providers.sources.duffel import orders
from trips.bookings import practice
from trips.bookings.models import Proposal, Seller
from trips.bookings.terms import Terms, conditions_of
from trips.planning.items import items_for
from trips.planning.needs import Search
from trips.planning.plan import Plan, PlanError


@dataclass(frozen=True)
class Confirmation:
    reference: str = ""  # this and the id are for a new booking only
    order_id: str = ""
    is_as_quoted: bool = True  # not so for an order that turns out to have been cancelled some other way


@dataclass(frozen=True)
class Attempt:
    terms: Terms  # as the seller gives them now
    send: Callable[[], Confirmation]  # at most once; raises `OrderRefused` or `OutcomeUnknown`


def quote(proposal: Proposal) -> Terms:
    """Duffel's terms for a change or a cancellation. Asking binds nobody."""
    booking = proposal.booking
    assert booking is not None
    if proposal.action == Proposal.Action.CANCEL:
        given = orders.quote_cancellation(booking.order_id)
        return Terms(booking.items, given.amount, given.remarks, given.expires_at, given.id)
    given = orders.quote_change(booking.order_id, _flight(proposal), _days(proposal))
    if given.offer is None or given.amount is None:
        raise OrderRefused("The airline gave no price for that change.")
    items = items_for(given.offer, given.offer.party)
    return Terms(
        items, given.amount, (*given.remarks, *conditions_of(given.offer)), given.expires_at, given.id
    )


def prepare(
    proposal: Proposal, passengers: Sequence[PassengerDetails], plan: Plan, search: Search
) -> Attempt:
    """Price it again. Raises `OfferGone`, or `OrderRefused` for what may yet be put right."""
    if not proposal.is_duffel:
        terms = _practice_terms(proposal, plan, search) if proposal.seller == Seller.PRACTICE else None
        return Attempt(terms or Terms.of(proposal), lambda: _in_own_ledger(proposal))
    if proposal.action == Proposal.Action.BOOK:
        priced = orders.reprice(_flight(proposal))
        request = orders.prepare(priced, passengers, proposal.pk)
        return Attempt(Terms.for_offer(priced.offer), lambda: _confirming(orders.place(request)))
    given = _read_quote(proposal)

    def confirm() -> Confirmation:
        done = orders.cancel(given.id) if proposal.action == Proposal.Action.CANCEL else orders.change(given)
        return Confirmation(is_as_quoted=done.amount is not None)

    return Attempt(replace(Terms.of(proposal), amount=given.amount), confirm)


def find(proposal: Proposal) -> Confirmation | None:
    """What came of an attempt whose answer was lost. None proves nothing: an order can appear late."""
    if not proposal.is_duffel:
        return _in_own_ledger(proposal)
    if proposal.action == Proposal.Action.BOOK:
        order = orders.find(_flight(proposal), proposal.pk)
        return _confirming(order) if order else None
    return Confirmation() if _read_quote(proposal).confirmed else None


def _practice_terms(proposal: Proposal, plan: Plan, search: Search) -> Terms:
    try:
        if proposal.booking is None:
            return practice.to_book(proposal.items, plan, search)
        if proposal.action == Proposal.Action.CANCEL:
            return practice.to_cancel(proposal.booking)
        return practice.to_change(proposal.booking, _days(proposal), plan, search)
    except PlanError as error:
        raise OfferGone(str(error)) from None


def _in_own_ledger(proposal: Proposal) -> Confirmation:
    """With nobody to tell, the approval is all that it takes."""
    is_practice = proposal.seller == Seller.PRACTICE
    return Confirmation(f"PRACTICE-{proposal.pk[:6].upper()}" if is_practice else proposal.reference)


def _read_quote(proposal: Proposal) -> Quote:
    read = orders.read_cancellation if proposal.action == Proposal.Action.CANCEL else orders.read_change
    return read(proposal.quote_id)


def _confirming(order: Order) -> Confirmation:
    return Confirmation(order.reference, order.id)


def _flight(proposal: Proposal) -> FlightOffer:
    offer = proposal.items[0].offer
    assert isinstance(offer, FlightOffer)
    return offer


def _days(proposal: Proposal) -> list[date]:
    return [date.fromisoformat(day) for day in proposal.days]
