"""Rearranging a day by hand, and keeping notes."""

from datetime import date

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_GET

from trips.access import Role
from trips.forms.notes import NoteForm
from trips.planning import notes, ordering, swaps
from trips.planning.plan import Change, Plan, PlanError
from trips.searches import Searches
from trips.tastes import observing
from trips.views import timeline
from trips.views.actions import OUT_OF_DATE
from trips.views.answers import Edit, changing, valid
from trips.views.clashes import refuse_to_overwrite
from trips.views.reading import Reading, access_for


@changing
def reorder(edit: Edit, plan: Plan) -> Change:
    try:
        day = date.fromisoformat(edit["day"])
    except ValueError:
        raise PlanError(OUT_OF_DATE) from None
    return ordering.put_before(plan, edit["id"], day, edit["before"])


@changing
def nudge(edit: Edit, plan: Plan) -> Change:
    return ordering.nudge(plan, edit["id"], later=edit["way"] == "later")


@changing
def swap(edit: Edit, plan: Plan) -> Change:
    change = swaps.swap(plan, edit["id"], edit["new"], edit.searches)
    return observing.swapped(edit.access, plan, change, edit["id"], edit["new"])


@require_GET
def nearby(request: HttpRequest, trip_id: str) -> HttpResponse:
    reading = Reading(access_for(request, trip_id, Role.EDITOR))
    plan, item_id = reading.trip.plan, request.GET.get("id", "")
    try:
        found = swaps.nearby(plan, item_id, Searches(reading.trip))
    except PlanError as error:
        return HttpResponse(reading.draw("trips/refused.html", problem=error), headers={"HX-Reswap": "none"})
    old = plan.item(item_id)
    options = [(one.item, one.km, timeline.hours_on(one.item, plan, old.first_day)) for one in found]
    html = reading.draw("trips/alternatives.html", old=old, options=options, most_km=swaps.NEARBY_KM)
    return HttpResponse(html)


@changing
def save_note(edit: Edit, plan: Plan) -> Change:
    item_id = edit["id"]
    said = valid(NoteForm(edit.data, on_item=bool(item_id))).cleaned_data
    if said["seen"] > edit.access.trip.revision:
        raise PlanError(OUT_OF_DATE)

    def note_in(one: Plan) -> str:
        on_item = (item.note for item in (*one.items, *one.ideas) if item.id == item_id)
        return next(on_item, "") if item_id else one.notes

    if note_in(plan) != said["text"]:
        refuse_to_overwrite(edit, lambda one: {"this note": note_in(one)})
    return notes.note_item(plan, item_id, said["text"]) if item_id else notes.note_trip(plan, said["text"])
