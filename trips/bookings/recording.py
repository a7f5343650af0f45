"""Writing an attempt's outcome into the ledger and the plan: both or neither, and once."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from django.core.exceptions import PermissionDenied
from django.http import Http404
from django.utils import timezone

from trips import changes
from trips.access import Access, Role, access_trip
from trips.accounts.models import User
from trips.bookings import audit, proposals
from trips.bookings.models import Booking, Proposal, Seller, dump_items
from trips.bookings.sellers import Confirmation
from trips.escalations.models import Escalation
from trips.locking import locked
from trips.models import Revision, Trip
from trips.planning import words
from trips.planning.arrangements import changing_stops_by
from trips.planning.commitments import FORFEITED, displaced
from trips.planning.draft import draft
from trips.planning.plan import Change, Item, Kind, Plan, PlanError
from trips.planning.prices import OWN
from trips.planning.schedule import schedule
from trips.planning.selection import around_transport
from trips.searches import Searches

logger = logging.getLogger(__name__)

Action, Status = Proposal.Action, Proposal.Status
_DONE = {Action.BOOK: "Booked", Action.CHANGE: "Changed to", Action.CANCEL: "Cancelled"}
_NOT_REAL = {Seller.PRACTICE: " (a practice booking)", Seller.DUFFEL_TEST: " (a test order)"}


def done(proposal: Proposal, confirmation: Confirmation, actor: User | None) -> bool:
    """False if the outcome was already known. The seller has acted, so the plan can't refuse this."""
    summary = f"{_DONE[Action(proposal.action)]} {proposal.title}{_NOT_REAL.get(Seller(proposal.seller), '')}"
    with locked(proposal.trip_id):
        if not _end(proposal, Status.DONE, f"{summary}.", actor):
            return False
        trip = Trip.objects.get(pk=proposal.trip_id or "")
        planned = {item.id: item for item in trip.plan.items}
        before = [planned.get(item.id, item) for item in (proposal.booking or proposal).items]
        booking = _enter(proposal, confirmation, before, trip.plan)
        plan = trip.plan.without(before)
        if proposal.action == Action.CANCEL:
            plan = plan.with_items(*_forfeited(booking)) if proposal.money else plan
        else:
            plan = _holding(plan, _as_booked(booking, before))
        # Its traveller may have left the trip while the outcome was unknown.
        author = Access(trip, proposal.traveller or trip.owner, Role.EDITOR)
        changes.save(author, Change(plan, summary), via=Revision.Via.BOOKING)
        for other in Proposal.objects.filter(trip=trip, status__in=Proposal.UNDECIDED):
            if other.is_about_the_same(proposal):
                audit.move(other, Status.REPLACED, actor, outcome="Another proposal for this went through.")
    if proposal.action == Action.CHANGE:
        _fit_the_trip(booking)
    return True


def failed(proposal: Proposal, reason: str, actor: User | None) -> bool:
    with locked(proposal.trip_id):
        return _end(proposal, Status.FAILED, reason, actor)


def _end(proposal: Proposal, status: Proposal.Status, outcome: str, actor: User | None) -> bool:
    proposal.escalations.filter(status=Escalation.Status.OPEN).update(status=Escalation.Status.CLOSED)
    return audit.move(proposal, status, actor, only_from=[Status.CONFIRMING], outcome=outcome)


def _enter(proposal: Proposal, confirmation: Confirmation, before: Sequence[Item], plan: Plan) -> Booking:
    booking = proposal.booking or Booking(
        trip=proposal.trip,
        traveller=proposal.traveller,
        seller=proposal.seller,
        kind=proposal.kind,
        reference=confirmation.reference,
        order_id=confirmation.order_id,
    )
    if not confirmation.is_as_quoted:
        proposal.amount = None
    paid = proposal.money
    if booking.money:
        difference = paid and plan.rates.convert(paid, booking.currency)
        paid = max(booking.money + difference, booking.money * 0) if difference else booking.money
    booking.amount, booking.currency = proposals.money_columns(paid).values()
    if proposal.action == Action.CANCEL:
        booking.status = Booking.Status.CANCELLED
    else:
        # A visit or a train is recorded as the trip now has it: it may have moved since it was staged.
        items = before if booking.seller == Seller.ELSEWHERE else proposal.items
        booking.title, booking.document = proposals.title_of(items), dump_items(items)
    booking.save()
    if proposal.action == Action.BOOK:
        booking.passengers.set(proposal.passengers.all())
    proposal.booking, proposal.reference = booking, booking.reference
    proposal.save(update_fields=["booking", "reference", "amount"])
    return booking


def _as_booked(booking: Booking, before: Sequence[Item]) -> list[Item]:
    """At the price paid, with whatever the travellers have since noted on them."""
    items = []
    for item, was in zip(booking.items, before, strict=True):
        if booking.seller == Seller.ELSEWHERE:
            item = replace(was, receipt=OWN)
        items.append(
            replace(
                item,
                booked=True,
                chosen=True,
                reference=booking.reference,
                price=booking.money and booking.money * (not item.journey),
                receipt=replace(item.receipt, expires_at=None),
                note=was.note,
            )
        )
    return items


def _forfeited(booking: Booking) -> list[Item]:
    """Real money that a cancellation didn't bring back is still part of what the trip costs."""
    if booking.seller in _NOT_REAL or not (booking.money and booking.money.amount):
        return []
    title = f"Not refunded: {words.listing(item.title for item in booking.items)}"
    return [
        Item(id=f"{FORFEITED}{booking.pk}", kind=Kind.OTHER, title=title, price=booking.money, receipt=OWN)
    ]


def _holding(plan: Plan, items: Sequence[Item]) -> Plan:
    """What the travellers entered or booked stays, even where it clashes: the checker will say so."""
    gone = [old for old in displaced(plan, items) if not (old.booked or old.is_entered)]
    return plan.without(gone).with_items(*items)


def _fit_the_trip(booking: Booking) -> None:
    """Move the dates, the stays and the days after a changed ticket, as far as they can be moved."""

    def fitted(plan: Plan) -> Change:
        items = [plan.item(item.id) for item in booking.items]
        if booking.kind == Kind.FLIGHT:
            search, now, stops = Searches(access.trip).unwatched(), timezone.now(), plan.stops
            for flight in items:
                plan = changing_stops_by(flight, plan)
            if plan.stops != stops:
                plan = draft(plan, search, now).plan
            plan = around_transport(plan, items, search, now)
        return Change(schedule(plan, (), fill=False), "Fitted the trip to the changed booking")

    if booking.traveller and booking.trip_id:
        try:
            access = access_trip(booking.traveller, booking.trip_id)
            changes.apply(access, fitted)
        except (PlanError, Http404, PermissionDenied) as error:
            logger.info(
                "Trip %s was left around its changed booking: %s", booking.trip_id, type(error).__name__
            )
