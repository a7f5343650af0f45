"""Staging and declining. This is all that the agent can reach, and none of it spends or frees anything."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise
from typing import Any

from django.core.exceptions import PermissionDenied
from django.utils import timezone

from providers.money import Money
from providers.offers import Experience, FlightOffer, StayOffer, is_restricted
from trips import changes, events
from trips.access import Access, Role
from trips.accounts import limits
from trips.accounts.models import User
from trips.bookings import audit, ledger, practice, rules
from trips.bookings.models import Booking, Proposal, Seller, dump_items
from trips.bookings.rules import FareForbids as FareForbids
from trips.bookings.terms import Terms, conditions_of, describe
from trips.locking import locked
from trips.models import Revision
from trips.planning import words
from trips.planning.compare import describe_item
from trips.planning.needs import Search
from trips.planning.plan import Item, Kind, Plan, PlanError
from trips.planning.refresh import refresh
from trips.searches import Searches

STAGED_PER_HOUR = 120
LIFETIME = timedelta(days=1)  # unless the seller's is shorter
LONGEST_MOVE = timedelta(days=365)
_NO_LIVE_ORDERS = "This Voyager doesn't place real orders for your account."


def can_book(item: Item, plan: Plan) -> bool:
    """Whether it is worth a button. A sight that needs no ticket can still be booked on request."""
    try:
        rules.require_bookable(item, plan)
    except PlanError:
        return False
    return item.offer.book_ahead if isinstance(item.offer, Experience) else not item.transfer


def book(access: Access, item_id: str, *, via: str = "page") -> Proposal:
    access.require(Role.EDITOR)
    plan = access.trip.plan
    item = plan.item(item_id)
    rules.require_bookable(item, plan)
    if _seller_of(item, access.user) is not Seller.ELSEWHERE:
        plan, item = _unexpired(access, item, via)
    # Only now, since a search made again may have had another source, or a live token for a test one.
    seller = _seller_of(item, access.user)
    assert item.offer is not None
    if seller is Seller.ELSEWHERE:
        items = tuple(plan.ticket_of(item))
        is_orderable = isinstance(item.offer, FlightOffer) and item.offer.receipt.source == "duffel"
        conditions = (*conditions_of(item.offer), *[_NO_LIVE_ORDERS] * is_orderable)
        terms = Terms(items, None if is_restricted(item.offer) else items[0].price, conditions)
    else:
        assert isinstance(item.offer, FlightOffer | StayOffer)
        terms = Terms.for_offer(item.offer)
    return stage(access, Proposal.Action.BOOK, seller, terms, via=via)


def change(
    access: Access,
    booking_id: str,
    *,
    start: date | None = None,
    end: date | None = None,
    searches: Search,
    via: str = "page",
) -> Proposal:
    booking = _own_booking(access, booking_id)
    rules.require_changeable(booking)
    days = _new_days(booking, start, end)
    if booking.is_duffel:
        terms = Terms(booking.items, None)
    else:
        terms = practice.to_change(booking, days, access.trip.plan, searches)
        rules.require_room_for(terms.items, booking, access.trip.plan)
    return stage(access, Proposal.Action.CHANGE, booking.seller, terms, via=via, booking=booking, days=days)


def cancel(access: Access, booking_id: str, *, via: str = "page") -> Proposal:
    booking = _own_booking(access, booking_id)
    terms = practice.to_cancel(booking) if booking.seller == Seller.PRACTICE else Terms(booking.items, None)
    return stage(access, Proposal.Action.CANCEL, booking.seller, terms, via=via, booking=booking)


def decline(access: Access, proposal_id: str) -> Proposal:
    proposal = own(access, proposal_id)
    audit.move(proposal, Proposal.Status.DECLINED, access.user, outcome="You declined this.")
    return proposal


def refuse(proposal: Proposal, staff: User, reason: str) -> None:
    audit.move(proposal, Proposal.Status.DECLINED, staff, outcome=f"Staff declined this. {reason}".strip())


def undecided(access: Access) -> list[Proposal]:
    waiting = Proposal.objects.filter(status__in=Proposal.UNDECIDED, expires_at__gt=timezone.now())
    return list(waiting.filter(trip=access.trip, traveller=access.user))


def own(access: Access, proposal_id: str) -> Proposal:
    """For its own traveller, while they may still edit the trip."""
    proposal = Proposal.objects.filter(trip=access.trip, pk=proposal_id.replace("\x00", "")).first()
    if proposal is None:
        raise PlanError("This trip has no such proposal.")
    if proposal.traveller_id != access.user.pk or not access.can_edit:
        audit.record(proposal, "denied", access.user, "Not theirs to decide.")
        raise PermissionDenied("Only the person who asked for this can decide on it.")
    return proposal


def stage(
    access: Access,
    action: str,
    seller: str,
    terms: Terms,
    *,
    via: str,
    booking: Booking | None = None,
    days: Sequence[date] = (),
    replaces: Proposal | None = None,
) -> Proposal:
    """It takes the place of this person's other proposals for the same thing, or is the one that is equal."""
    proposal = Proposal(
        trip=access.trip,
        traveller=access.user,
        action=action,
        seller=seller,
        kind=terms.items[0].kind,
        booking=booking,
        days=[day.isoformat() for day in days],
        replaces=replaces,
        **columns_for(terms),
    )
    if proposal.is_duffel and booking and not terms.quote_id:
        proposal.status = Proposal.Status.QUOTING
        proposal.title = _asked_title(booking, days) if days else booking.title
    with locked(access.trip.pk):
        _require_none_confirming(proposal)
        rivals = [old for old in undecided(access) if old.is_about_the_same(proposal)]
        if same := next((old for old in rivals if _is_repeated(old, proposal)), None):
            return same
        if not (replaces or limits.allow("stage", str(access.user.pk), limit=STAGED_PER_HOUR, seconds=3600)):
            raise PlanError(f"That's more than {STAGED_PER_HOUR} proposals in an hour. Try again later.")
        for old in rivals:
            audit.move(old, Proposal.Status.REPLACED, access.user, outcome="A newer proposal replaced this.")
        proposal.save(force_insert=True)
        audit.record(proposal, "staged", access.user, f"By the {via}. {describe(proposal)}")
        rules.ask_staff_if_over_cap(proposal)
        events.publish(access.trip.pk, events.TRIP_CHANGED)
    return proposal


def columns_for(terms: Terms) -> dict[str, Any]:
    latest = timezone.now() + LIFETIME
    return {
        "title": title_of(terms.items),
        "document": dump_items(terms.items),
        **money_columns(terms.amount),
        "conditions": list(terms.conditions),
        "expires_at": min(terms.expires_at or latest, latest),
        "quote_id": terms.quote_id,
    }


def title_of(items: Iterable[Item]) -> str:
    return words.listing(map(describe_item, items))[:400]


def money_columns(money: Money | None) -> dict[str, Any]:
    return {"amount": money and money.amount, "currency": money.currency if money else ""}


def _seller_of(item: Item, user: User) -> Seller:
    offer = item.offer
    if not (isinstance(offer, FlightOffer | StayOffer) and offer.price):
        return Seller.ELSEWHERE
    if offer.receipt.source == "sample":
        return Seller.PRACTICE
    if isinstance(offer, FlightOffer) and offer.receipt.source == "duffel":
        if offer.receipt.synthetic:
            return Seller.DUFFEL_TEST
        return Seller.DUFFEL_LIVE if rules.may_order_live(user) else Seller.ELSEWHERE
    return Seller.ELSEWHERE


def _unexpired(access: Access, item: Item, via: str) -> tuple[Plan, Item]:
    """A lapsed offer is searched for again, since an airline's lasts for less time than planning takes."""
    if not _has_lapsed(item):
        return access.trip.plan, item
    search = Searches(access.trip).afresh()
    plan = changes.apply(
        access, lambda plan: refresh(plan, search, only=item.offer), via=Revision.Via(via)
    ).plan
    fresh = next((new for new in plan.items if (new.title, new.start) == (item.title, item.start)), None)
    if fresh is None or fresh.offer is None or _has_lapsed(fresh):
        raise PlanError(f"The offer for {item.title} has expired, and wasn't found again. Choose another.")
    return plan, fresh


def _has_lapsed(item: Item) -> bool:
    expiry = item.offer and item.offer.receipt.expires_at
    return bool(expiry and expiry <= timezone.now())


def _own_booking(access: Access, booking_id: str) -> Booking:
    access.require(Role.EDITOR)
    booking = ledger.own(access).filter(pk=booking_id.replace("\x00", "")).first()
    if booking is None:
        raise PlanError("You have no such booking on this trip.")
    rules.require_standing(booking)
    return booking


def _new_days(booking: Booking, start: date | None, end: date | None) -> list[date]:
    first, is_stay = booking.items[0], booking.kind == Kind.STAY
    old = [
        day
        for day in (*(item.first_day for item in booking.items), first.last_day if is_stay else None)
        if day
    ]
    days = [*old[:-1], end or old[-1]]
    days[0] = start or days[0]
    if days == old:
        raise PlanError("The booking already has those dates.")
    if not all(timezone.now().date() <= day <= old[-1] + LONGEST_MOVE for day in days):
        raise PlanError("A booking can move to a day from today to a year after its end.")
    if any(later < earlier or (is_stay and later == earlier) for earlier, later in pairwise(days)):
        raise PlanError(
            "Check-out must be after check-in." if is_stay else "That puts the return before the departure."
        )
    return days


def _asked_title(booking: Booking, days: Sequence[date]) -> str:
    asked = (
        replace(item, start=day, offer=None, end=day) for item, day in zip(booking.items, days, strict=True)
    )
    return title_of(asked)


def _require_none_confirming(proposal: Proposal) -> None:
    confirming = Proposal.objects.filter(trip=proposal.trip, status=Proposal.Status.CONFIRMING)
    if any(other.is_about_the_same(proposal) for other in confirming):
        raise PlanError("That is still being confirmed with the seller. Wait to hear how it went.")


def _is_repeated(old: Proposal, new: Proposal) -> bool:
    if (old.action, old.seller, old.days) != (new.action, new.seller, new.days):
        return False
    return new.status == Proposal.Status.QUOTING or Terms.of(old).is_same_deal(Terms.of(new))
