"""Buttons and small forms that stage or decline a proposal. None of them books anything."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_GET

from trips import events
from trips.access import Role
from trips.bookings import ledger, proposals, rules
from trips.bookings.forms import DatesForm
from trips.bookings.models import Proposal
from trips.bookings.views.answers import staged, told
from trips.passengers import roster
from trips.passengers.forms import PassengerForm
from trips.planning.plan import PlanError
from trips.views.answers import Edit, answering, valid
from trips.views.reading import Reading, access_for

_SHEET_IDS = "sheet_%s"


@answering
def book(edit: Edit) -> HttpResponse:
    return staged(edit, proposals.book(edit.access, edit["id"], via="page"))


@require_GET
def change_sheet(request: HttpRequest, trip_id: str, booking_id: str) -> HttpResponse:
    reading = Reading(access_for(request, trip_id, Role.EDITOR))
    booking = get_object_or_404(ledger.own(reading.access), pk=booking_id)
    try:
        rules.require_standing(booking)
        rules.require_changeable(booking)
    except PlanError as error:
        return HttpResponse(reading.draw("trips/refused.html", problem=error), headers={"HX-Reswap": "none"})
    return HttpResponse(reading.draw("bookings/change.html", booking=booking, form=DatesForm(booking)))


@answering
def change(edit: Edit) -> HttpResponse:
    booking = get_object_or_404(ledger.own(edit.access), pk=edit["id"])
    form = valid(DatesForm(booking, edit.data))
    start, end = form.new("start"), form.new("end")
    return staged(
        edit,
        proposals.change(edit.access, booking.pk, start=start, end=end, searches=edit.searches, via="page"),
    )


@answering
def cancel(edit: Edit) -> HttpResponse:
    return staged(edit, proposals.cancel(edit.access, edit["id"], via="page"))


@answering
def decline(edit: Edit) -> HttpResponse:
    declined = proposals.decline(edit.access, edit["id"]).status == Proposal.Status.DECLINED
    return told(edit, "Declined. Nothing has changed." if declined else "It is too late to decline that.")


@require_GET
def passenger_sheet(request: HttpRequest, trip_id: str) -> HttpResponse:
    reading = Reading(access_for(request, trip_id, Role.EDITOR))
    return HttpResponse(reading.draw("bookings/passenger.html", form=PassengerForm(auto_id=_SHEET_IDS)))


@sensitive_post_parameters()
@answering
def add_passenger(edit: Edit) -> HttpResponse:
    roster.add(edit.access.user, valid(PassengerForm(edit.data, auto_id=_SHEET_IDS)).details)
    events.publish(edit.access.trip.pk, events.TRIP_CHANGED)
    response = told(edit, "Saved the passenger.")
    response["HX-Trigger"] = "saved"
    return response
