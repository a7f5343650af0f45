"""The gate: a person's approval becomes one attempt, recorded before it is sent and never sent again."""

import logging
from collections.abc import Sequence
from datetime import date
from typing import Any

from django.utils import timezone

from providers.money import Money
from providers.orders import OfferGone, OrderRefused, OutcomeUnknown
from trips.access import Access
from trips.bookings import audit, proposals, recording, rules, sellers
from trips.bookings.models import Proposal, Seller
from trips.bookings.terms import Terms, describe
from trips.locking import locked
from trips.passengers.models import Passenger
from trips.planning.plan import PlanError
from trips.searches import Searches

logger = logging.getLogger(__name__)

Status = Proposal.Status
LONGEST_REFERENCE = 60


def fetch_terms(access: Access, proposal_id: str) -> Proposal:
    proposal = proposals.own(access, proposal_id)
    if proposal.status != Status.QUOTING or _has_lapsed(proposal, access):
        return proposal
    if obstacle := rules.obstacle(proposal):
        raise PlanError(obstacle)
    try:
        terms = sellers.quote(proposal)
    except OrderRefused as refusal:
        audit.move(proposal, Status.FAILED, access.user, only_from=[Status.QUOTING], outcome=str(refusal))
        return proposal
    with locked(proposal.trip_id):
        columns, detail = proposals.columns_for(terms), f"The airline quoted {terms.amount or 'no sum'}."
        if audit.move(
            proposal, Status.OPEN, access.user, only_from=[Status.QUOTING], detail=detail, **columns
        ):
            rules.ask_staff_if_over_cap(proposal)
    return proposal


def approve(
    access: Access,
    proposal_id: str,
    *,
    passengers: Sequence[Passenger] = (),
    reference: str = "",
    amount: Money | None = None,
) -> Proposal:
    """The proposal as it then stands or, if its terms have changed, the one that takes its place.

    `reference` and `amount` are what the traveller says that they booked, or got back, elsewhere.
    """
    proposal = proposals.own(access, proposal_id)
    if proposal.status != Status.OPEN or not _is_allowed(proposal, access):
        return _latest(proposal)
    told = _told(proposal, reference, amount)
    _require_own(passengers, proposal, access)
    try:
        details = [passenger.details for passenger in passengers]
        attempt = sellers.prepare(proposal, details, access.trip.plan, Searches(access.trip).afresh())
    except OfferGone as gone:
        audit.move(proposal, Status.EXPIRED, access.user, outcome=str(gone))
        return proposal
    except OrderRefused as refusal:
        audit.record(proposal, "not sent", access.user, str(refusal))
        raise PlanError(str(refusal)) from None
    if not attempt.terms.is_same_deal(Terms.of(proposal)):
        return _replace(proposal, attempt.terms, passengers, access)
    if _claim(proposal, passengers, told, access):
        _send(proposal, attempt, access)
    return _latest(proposal)


def _is_allowed(proposal: Proposal, access: Access) -> bool:
    """False if it has ended, now or before. Raises `PlanError` for what may pass."""
    if obstacle := _obstacle(proposal, access):
        raise PlanError(obstacle)
    return proposal.status == Status.OPEN


def _obstacle(proposal: Proposal, access: Access) -> str:
    """By the role, the trip and the rules as they are now."""
    access = access.refreshed()
    proposals.own(access, proposal.pk)
    proposal.refresh_from_db()
    if proposal.status != Status.OPEN or _has_lapsed(proposal, access):
        return ""
    try:
        rules.require_still_possible(proposal, access.trip.stored_plan)
    except PlanError as error:
        audit.move(proposal, Status.FAILED, access.user, outcome=str(error))
        return ""
    if obstacle := rules.obstacle(proposal):
        audit.record(proposal, "held", access.user, obstacle)
        rules.ask_staff_if_over_cap(proposal)
    return obstacle


def _has_lapsed(proposal: Proposal, access: Access) -> bool:
    if proposal.has_expired:
        audit.move(proposal, Status.EXPIRED, access.user, outcome="This expired before it was approved.")
    return proposal.has_expired


def _told(proposal: Proposal, reference: str, amount: Money | None) -> dict[str, Any]:
    """For any other seller, no price from the browser is used."""
    if proposal.seller != Seller.ELSEWHERE:
        return {}
    reference, is_booking = reference.strip(), proposal.action == Proposal.Action.BOOK
    if is_booking and not (amount and 0 < len(reference) <= LONGEST_REFERENCE):
        raise PlanError(f"Give the price paid, and a reference of up to {LONGEST_REFERENCE} characters.")
    paid = proposal.booking and proposal.booking.money
    if paid and amount and amount.currency == paid.currency and paid < abs(amount):
        raise PlanError(f"That refund is more than the {paid} that you paid.")
    signed = amount and abs(amount) * (1 if is_booking else -1)
    return {"reference": reference * is_booking, **proposals.money_columns(signed)}


def _require_own(passengers: Sequence[Passenger], proposal: Proposal, access: Access) -> None:
    if any(passenger.owner_id != access.user.pk for passenger in passengers):
        raise PlanError("Choose from your own passengers.")
    if len(set(passengers)) < len(passengers):
        raise PlanError("The same passenger is chosen twice.")
    if proposal.is_duffel and proposal.action == Proposal.Action.BOOK and not passengers:
        raise PlanError("Choose who is flying.")


def _replace(old: Proposal, terms: Terms, passengers: Sequence[Passenger], access: Access) -> Proposal:
    why = "The times or the conditions changed"
    if terms.amount != old.money:
        was, now = (abs(money) if money else "unknown" for money in (old.money, terms.amount))
        why = (
            f"The {'refund' if old.action == Proposal.Action.CANCEL else 'price'} changed from {was} to {now}"
        )
    with locked(old.trip_id):
        if audit.move(old, Status.REPLACED, access.user, outcome=f"{why}, so nothing was done."):
            days = [date.fromisoformat(day) for day in old.days]
            new = proposals.stage(
                access,
                old.action,
                old.seller,
                terms,
                via="seller",
                booking=old.booking,
                days=days,
                replaces=old,
            )
            new.passengers.set(passengers)
    return _latest(old)


def _claim(proposal: Proposal, passengers: Sequence[Passenger], told: dict[str, Any], access: Access) -> bool:
    """Of any number of approvals, in any number of processes, exactly one gets past this."""
    proposal.refresh_from_db()
    if proposal.status != Status.OPEN:
        return False  # without queueing for the lock
    with locked(proposal.trip_id):
        obstacle = _obstacle(proposal, access)
        claimed = not obstacle and audit.move(
            proposal,
            Status.CONFIRMING,
            access.user,
            only_from=[Status.OPEN],
            detail=f"Approved. {describe(proposal)}",
            approved_at=timezone.now(),
            **told,
        )
        if claimed:
            proposal.passengers.set(passengers)
            rules.ask_staff_about_the_rest(access.trip)
    if obstacle:
        raise PlanError(obstacle)
    return claimed


def _send(proposal: Proposal, attempt: sellers.Attempt, access: Access) -> None:
    try:
        confirmation = attempt.send()
    except OrderRefused as refusal:
        recording.failed(proposal, str(refusal), access.user)
    except Exception as error:
        # Whatever else went wrong, the seller may have acted.
        why = str(error) if isinstance(error, OutcomeUnknown) else type(error).__name__
        logger.warning("The outcome of proposal %s is unknown: %s", proposal.pk, why)
        audit.record(proposal, "outcome unknown", access.user, why)
    else:
        recording.done(proposal, confirmation, access.user)


def _latest(proposal: Proposal) -> Proposal:
    return Proposal.objects.filter(replaces=proposal).first() or proposal
