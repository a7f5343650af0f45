"""What may be booked, by whom and up to what sum. Asked on staging, and again on approval."""

from collections.abc import Sequence

from django.conf import settings
from django.utils import timezone

from providers.money import Money
from providers.offers import FlightOffer, StayOffer
from providers.rates import Rates
from trips.accounts.models import User
from trips.bookings import terms
from trips.bookings.models import Booking, Proposal, Seller
from trips.escalations import asking
from trips.escalations.models import Escalation
from trips.models import Trip
from trips.planning import words
from trips.planning.commitments import displaced
from trips.planning.plan import Item, Plan, PlanError


class FareForbids(PlanError):
    """The fare's or the rate's own conditions rule it out, and the message cites them."""


def may_order_live(user: User | None) -> bool:
    return bool(settings.VOYAGER_LIVE_ORDERS and user and user.has_perm("bookings.place_live_orders"))


def require_bookable(item: Item, plan: Plan) -> None:
    if item.booked:
        raise PlanError(f"{item.title} is already booked.")
    if item.offer is None or item.placeholder:
        raise PlanError(
            f"{item.title} isn't on offer from anyone that Voyager knows, so it can't be booked here."
        )
    if item.is_sample and item.has_own_price:
        raise PlanError(
            f"{item.title} is a sample with a price that you found. Book that with its seller, "
            "then add it as your own."
        )
    if item.first_day is None:
        raise PlanError(f"{item.title} is only an idea so far. Put it on a day first.")
    if isinstance(item.offer, FlightOffer | StayOffer) and item.offer.party != plan.brief.party:
        raise PlanError(f"{item.title} was priced for {words.party(item.offer.party)}. Search again.")
    if _has_begun(plan.ticket_of(item)[0]):
        raise PlanError(f"It is too late to book {item.title}.")


def require_standing(booking: Booking) -> None:
    if booking.status == Booking.Status.CANCELLED:
        raise PlanError("That booking is already cancelled.")
    if booking.seller != Seller.ELSEWHERE and _has_begun(booking.items[0]):
        raise PlanError("That booking has already begun, so only its seller can change or cancel it.")


def require_changeable(booking: Booking) -> None:
    offer = booking.items[0].offer
    if isinstance(offer, FlightOffer) and offer.changes and not offer.changes.allowed:
        ticket = f"{offer.fare} ticket".strip()
        catch = (
            "this fare has no refund" if offer.refunds and not offer.refunds.allowed else "check the refund"
        )
        raise FareForbids(
            f"This {ticket} can't be changed: its fare allows no changes before departure. "
            f"You could cancel it and book another, but {catch}."
        )
    if booking.seller == Seller.ELSEWHERE:
        raise PlanError(
            "Only the seller can change that booking. Afterwards, cancel its record here and add the new one."
        )
    if isinstance(offer, StayOffer):
        until = offer.free_cancellation_until
        if offer.refundable is False or (until and until <= timezone.now()):
            raise FareForbids(f"This stay can't be changed now. Its terms: {terms.cancellation_of(offer)}")


def require_room_for(items: Sequence[Item], booking: Booking, plan: Plan) -> None:
    own = {item.id for item in booking.items}
    if clash := next((old for old in displaced(plan, items) if old.booked and old.id not in own), None):
        raise PlanError(f"Those dates clash with {clash.title}, which is booked too.")


def require_still_possible(proposal: Proposal, plan: Plan) -> None:
    """The trip and the booking may both have moved on since it was staged."""
    if proposal.booking is None:
        require_bookable(plan.item(proposal.items[0].id), plan)
        return
    require_standing(proposal.booking)
    if proposal.action == Proposal.Action.CHANGE:
        require_changeable(proposal.booking)
        require_room_for(proposal.items, proposal.booking, plan)


def obstacle(proposal: Proposal) -> str:
    """What keeps it from being approved just now, though it may be later."""
    if proposal.seller == Seller.DUFFEL_LIVE and not may_order_live(proposal.traveller):
        return "Real orders are switched off for your account. Ask whoever runs this Voyager."
    confirming = Proposal.objects.filter(trip=proposal.trip, status=Proposal.Status.CONFIRMING)
    if confirming.filter(kind=proposal.kind).exclude(pk=proposal.pk).exists():
        return f"Another {proposal.kind} on this trip is still being confirmed. Wait for that one first."
    if not is_over_cap(proposal):
        return ""
    over = f"This takes the trip's bookings over the spending cap of {settings.VOYAGER_SPENDING_CAP}"
    if proposal.traveller and asking.has_other_staff(proposal.traveller):
        return f"{over}, so staff have been asked. If they agree, you still give the final approval."
    return f"{over}. This Voyager has no other staff to ask: whoever runs it can allow it in the admin."


def is_over_cap(proposal: Proposal) -> bool:
    cap, cost = settings.VOYAGER_SPENDING_CAP, proposal.money
    # What someone has paid a seller is a fact to record, not a sum to allow.
    if cap is None or proposal.seller == Seller.ELSEWHERE or cost is None or cost.amount <= 0:
        return False
    allowed = Escalation.objects.filter(
        trip=proposal.trip, reason=Escalation.Reason.OVER_CAP, status=Escalation.Status.APPROVED
    )
    if proposal.seller == Seller.DUFFEL_LIVE:
        # Staff who allowed a rehearsal haven't agreed to spend anything.
        allowed = allowed.filter(proposal__seller=Seller.DUFFEL_LIVE)
    if (total := total_with(proposal)) is None:
        return not allowed.filter(proposal=proposal).exists()
    return total > cap and not allowed.filter(currency=total.currency, amount__gte=total.amount).exists()


def total_with(proposal: Proposal) -> Money | None:
    """What the trip would have spent, in the cap's currency; None if some of it can't be converted."""
    trip, cap = proposal.trip, settings.VOYAGER_SPENDING_CAP
    if trip is None or cap is None:
        return None
    in_flight = Proposal.objects.filter(trip=trip, status=Proposal.Status.CONFIRMING, amount__gt=0)
    deals = [proposal, *Booking.objects.filter(trip=trip, amount__gt=0), *in_flight.exclude(pk=proposal.pk)]
    # Not the trip's own rates, which may be whatever an imported file said.
    sums = [Rates().convert(deal.money, cap.currency) for deal in deals if deal.money]
    return Money.sum(filter(None, sums), cap.currency) if all(sums) else None


def ask_staff_if_over_cap(proposal: Proposal) -> None:
    if proposal.trip and is_over_cap(proposal):
        asking.ask(
            proposal.trip,
            proposal.traveller,
            Escalation.Reason.OVER_CAP,
            proposal=proposal,
            total=total_with(proposal),
        )


def ask_staff_about_the_rest(trip: Trip) -> None:
    """A held card says that staff have been asked, so ask whenever the total or the allowance has moved."""
    for waiting in Proposal.objects.filter(trip=trip, status=Proposal.Status.OPEN):
        if waiting.is_undecided:
            ask_staff_if_over_cap(waiting)


def _has_begun(item: Item) -> bool:
    now = timezone.now()
    return item.starts_at <= now if item.starts_at else bool(item.first_day and item.first_day < now.date())
