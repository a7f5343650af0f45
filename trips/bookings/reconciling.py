"""Finding out what came of attempts whose answer was lost. Nothing here sends one again."""

import logging
from datetime import timedelta

from django.utils import timezone

from providers.orders import OrderRefused, OutcomeUnknown
from trips import notices
from trips.accounts.models import User
from trips.bookings import audit, recording, sellers
from trips.bookings.models import Proposal
from trips.escalations import asking
from trips.escalations.models import Escalation
from trips.locking import locked

logger = logging.getLogger(__name__)

# Far longer than a request may take, so that staff never rule on one that is still under way.
PATIENCE = timedelta(minutes=15)
NOT_DONE = "Staff checked with the seller: this didn't go through, and nothing was charged."


def reconcile() -> None:
    for proposal in Proposal.objects.filter(status=Proposal.Status.CONFIRMING):
        try:
            _reconcile(proposal)
        except Exception as error:  # one must not hold up the rest
            logger.error("Reconciling proposal %s failed: %s", proposal.pk, type(error).__name__)
        if proposal.status == Proposal.Status.CONFIRMING and is_overdue(proposal):
            with locked(proposal.trip_id):
                proposal.refresh_from_db()  # another process may have settled it
                if proposal.status == Proposal.Status.CONFIRMING:
                    _hand_to_staff(proposal)


def is_overdue(proposal: Proposal) -> bool:
    return bool(proposal.approved_at and proposal.approved_at + PATIENCE <= timezone.now())


def settle(proposal: Proposal, confirmation: sellers.Confirmation | None, staff: User | None) -> None:
    """With the seller's confirmation, or with None once a person has made sure that there is none."""
    if confirmation:
        is_news = recording.done(proposal, confirmation, staff)
    else:
        is_news = recording.failed(proposal, NOT_DONE, staff)
    if is_news:
        _tell(proposal, proposal.outcome if confirmation else f"{proposal.title}. {proposal.outcome}")


def _reconcile(proposal: Proposal) -> None:
    try:
        confirmation = sellers.find(proposal)
    except (OrderRefused, OutcomeUnknown):
        return
    if confirmation:
        settle(proposal, confirmation, None)


def _hand_to_staff(proposal: Proposal) -> None:
    if proposal.trip is None or proposal.steps.filter(step="to staff").exists():
        return
    asking.ask(proposal.trip, proposal.traveller, Escalation.Reason.UNKNOWN_OUTCOME, proposal=proposal)
    audit.record(proposal, "to staff", None, "The seller shows no trace of it yet.")
    who = "Staff have been asked to check with the seller."
    if not (proposal.traveller and asking.has_other_staff(proposal.traveller)):
        who = "This Voyager has no other staff: whoever runs it must check with the seller."
    _tell(proposal, f"There is still no word on {proposal.title}. {who} Don't book it again meanwhile.")


def _tell(proposal: Proposal, text: str) -> None:
    if proposal.trip_id and proposal.traveller:
        notices.post(proposal.trip_id, text, to=proposal.traveller, tab="bookings")
