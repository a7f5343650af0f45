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
    seen = edit.access.trip.revisions.filter(number=said["seen"]).first()
    if seen is None:
        raise PlanError(OUT_OF_DATE)
    then, now = (one.item(item_id).note if item_id else one.notes for one in (seen.stored_plan, plan))
    if now not in (then, said["text"]):
        raise PlanError("This was changed while you were writing. Copy your text, and open it again.")
    return notes.note_item(plan, item_id, said["text"]) if item_id else notes.note_trip(plan, said["text"])
