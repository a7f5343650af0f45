"""The traveller's own POST: the only page code that can reach a seller."""

from collections.abc import Sequence

from django.http import HttpResponse

from trips.bookings import commit, proposals
from trips.bookings.forms import ElsewhereForm
from trips.bookings.models import Proposal, Seller
from trips.bookings.views.answers import refused_on_card, told
from trips.bookings.views.headings import heading_of
from trips.passengers.models import Passenger
from trips.planning.plan import PlanError
from trips.views.answers import Edit, answering, valid

Status = Proposal.Status

_DONE = {"book": "Booked", "change": "Changed", "cancel": "Cancelled"}
_NEWS: dict[str, tuple[str, str]] = {
    Status.OPEN: ("The terms have changed, so nothing was done. Look at the new ones.", "triangle-alert"),
    Status.CONFIRMING: ("Approved, and waiting to be confirmed. There is no need to try again.", "hourglass"),
    Status.EXPIRED: ("That had expired, so nothing was done.", "clock"),
}


@answering
def approve(edit: Edit) -> HttpResponse:
    proposal = proposals.own(edit.access, edit["id"])
    try:
        if proposal.seller == Seller.ELSEWHERE:
            said = valid(ElsewhereForm(edit.access.trip.plan, proposal, edit.data)).cleaned_data
            result = commit.approve(
                edit.access, proposal.pk, reference=said.get("reference", ""), amount=said["price"]
            )
        else:
            result = commit.approve(edit.access, proposal.pk, passengers=_passengers(edit))
    except PlanError as error:
        return refused_on_card(error)
    if result.status == Status.DONE:
        return told(edit, _done(result))
    news, symbol = _NEWS.get(result.status, (result.outcome or "That didn't go through.", "circle-alert"))
    return told(edit, news, symbol=symbol)


@answering
def fetch_terms(edit: Edit) -> HttpResponse:
    commit.fetch_terms(edit.access, edit["id"])
    return told(edit)


def _passengers(edit: Edit) -> Sequence[Passenger]:
    ticked = set(edit.data.getlist("passenger"))
    found = [each for each in Passenger.objects.filter(owner=edit.access.user) if each.pk in ticked]
    if len(found) != len(ticked):
        raise PlanError("One of those passengers is no longer saved. Reload the page and choose again.")
    return found


def _done(proposal: Proposal) -> str:
    done, what = _DONE[proposal.action], heading_of(proposal.items)
    if proposal.seller == Seller.ELSEWHERE:
        return f"Recorded that you {done.lower()} {what}."
    return f"{done} {what} (a {proposal.get_seller_display().lower()})."
