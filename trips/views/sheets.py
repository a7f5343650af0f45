"""Changes that need a few words first. Each opens as a small form over the page."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import time

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_GET

from providers.offers import GroundOffer
from providers.queries import Mode
from trips.access import Role
from trips.forms.items import ActivityForm, DepartureForm, OnADay
from trips.forms.notes import NoteForm
from trips.planning import arrangements, edits
from trips.planning.marked import item_at
from trips.planning.plan import Change, Item, Kind, Plan, PlanError
from trips.views import own
from trips.views.answers import Edit, changing, valid
from trips.views.reading import Reading, access_for


@changing
def move(edit: Edit, plan: Plan) -> Change:
    said = valid(OnADay(plan, edit.data)).cleaned_data
    return edits.move(plan, edit["id"], said["day"], said["time"])


@changing
def add_activity(edit: Edit, plan: Plan) -> Change:
    form = valid(ActivityForm(plan, edit.data))
    said = form.cleaned_data
    day = None if said["idea"] else said["day"]
    stops = [stop for stop in plan.stops if day is None or stop.arrive <= day <= stop.depart]
    item = item_at(plan, form.marked, stops, edit.searches, meal=said["meal"])
    change = edits.add_idea(plan, item) if said["idea"] else edits.add(plan, item, day, said["time"])
    return replace(change, notes=(item.note, *change.notes)) if item.note else change


@changing
def set_departure(edit: Edit, plan: Plan) -> Change:
    said = valid(DepartureForm(edit.data)).cleaned_data
    leg = _timed(plan.item(edit["id"]), plan, said["departs"], said["arrives"])
    return arrangements.add_transport(plan, leg, edit.searches, edit.now)


def _timed(leg: Item, plan: Plan, departs: time, arrives: time | None) -> Item:
    if not (leg.kind is Kind.GROUND and leg.origin and leg.destination and leg.first_day) or leg.transfer:
        raise PlanError(f"{leg.title} isn't a journey over land between two of the trip's places.")
    # A bare name could mean another town of that name.
    places = [plan.brief.origin, *(stop.place for stop in plan.stops)]
    if isinstance(leg.offer, GroundOffer):
        places += [leg.offer.origin, leg.offer.destination]
    names = {place.position: place.full_name for place in places if place and place.position}
    origin, destination = (
        names.get(end.position, end.name) if end.position else end.name
        for end in (leg.origin, leg.destination)
    )
    mode = leg.mode or Mode.TRAIN
    return arrangements.own_transport(mode, origin, destination, leg.first_day, departs, arrives, None)


@dataclass(frozen=True)
class Sheet:
    title: str  # {} is the item's, or else the trip's
    button: str
    form: Callable[[Plan, dict[str, object]], forms.Form]


# By the name of the action to which each is sent. Their ids differ from those of the forms in the tabs.
_ID = "sheet_%s"
SHEETS = {
    "move": Sheet("Move {}", "Move", lambda plan, start: OnADay(plan, initial=start, auto_id=_ID)),
    "add_activity": Sheet(
        "Add something to do", "Add", lambda plan, start: ActivityForm(plan, initial=start, auto_id=_ID)
    ),
    "save_note": Sheet(
        "{}", "Save", lambda plan, start: NoteForm(on_item=bool(start["id"]), initial=start, auto_id=_ID)
    ),
    "set_departure": Sheet(
        "{}", "Save the time", lambda plan, start: DepartureForm(initial=start, auto_id=_ID)
    ),
}


@require_GET
def sheet(request: HttpRequest, trip_id: str, name: str) -> HttpResponse:
    reading = Reading(access_for(request, trip_id, Role.EDITOR))
    if name not in (*SHEETS, *own.SHEETS):
        raise Http404("No such form.")
    plan, item_id = reading.trip.plan, request.GET.get("id", "")
    try:
        item = plan.item(item_id) if item_id else None
    except PlanError as error:
        return HttpResponse(reading.draw("trips/refused.html", problem=error), headers={"HX-Reswap": "none"})
    if name in own.SHEETS:
        return HttpResponse(own.sheet(reading, name, item))
    start: dict[str, object] = {
        "id": item_id,
        "day": item.first_day if item else request.GET.get("day"),
        "link": request.GET.get("link"),
        "text": item.note if item else plan.notes,
        "seen": reading.trip.revision,
    }
    if item and item.starts_at and item.ends_at and item.is_transport:
        start |= {"departs": item.starts_at.time()}
    html = reading.draw(
        "trips/sheet.html",
        action=f"trips:{name}",
        item=item,
        title=SHEETS[name].title.format(item.title if item else reading.trip.title),
        button=SHEETS[name].button,
        form=SHEETS[name].form(plan, start),
    )
    return HttpResponse(html)
