"""The Bookings tab: what waits for a decision, what is booked, and what is still to book."""

from datetime import timedelta
from typing import Any

from django.utils import timezone

from providers.offers import StayOffer
from trips.bookings import ledger, proposals, terms
from trips.bookings.models import Booking, Proposal
from trips.bookings.views.card import Card, names_of
from trips.views.reading import Reading

SETBACKS_SHOWN_FOR = timedelta(days=1)


def context(reading: Reading) -> dict[str, Any]:
    plan = reading.trip.plan
    own = ledger.own(reading.access)
    standing = own.filter(status=Booking.Status.CONFIRMED).prefetch_related("passengers")
    return {
        "cards": [Card(reading, proposal) for proposal in (*reversed(reading.pending), *_setbacks(reading))],
        "booked": list(map(_row, standing)),
        "cancellations": Proposal.objects.filter(
            booking__in=own, action=Proposal.Action.CANCEL, status=Proposal.Status.DONE
        ),
        "to_book": [
            (item, plan.ticket_of(item))
            for item in plan.items
            if not item.journey and item.id not in reading.pending_for and proposals.can_book(item, plan)
        ],
    }


def _row(booking: Booking) -> dict[str, Any]:
    offer = booking.items[0].offer
    # The deadline has a line of its own, which says whether it has passed.
    deadline = isinstance(offer, StayOffer) and offer.free_cancellation_until and terms.cancellation_of(offer)
    return {
        "booking": booking,
        "names": names_of(booking.passengers.all()),
        "meaning": terms.meaning(booking),
        "conditions": [each for each in terms.conditions_of(offer) if each != deadline],
    }


def _setbacks(reading: Reading) -> list[Proposal]:
    """What failed or lapsed stays in sight for a while, unless it has been asked for again."""
    recent = Proposal.objects.filter(
        trip=reading.trip, traveller=reading.access.user, created_at__gt=timezone.now() - SETBACKS_SHOWN_FOR
    )
    latest = {proposal.document[0]["id"]: proposal for proposal in recent}
    return [each for each in latest.values() if each.has_expired or each.status == Proposal.Status.FAILED]
