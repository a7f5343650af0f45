"""The searches that the Compare tab's buttons make."""

import json

from django.http import HttpResponse
from django.urls import reverse

from trips import drafting, tables
from trips.nearby_days import NearbyDays
from trips.planning import flexible, words
from trips.planning.edits import require_stops
from trips.planning.plan import PlanError
from trips.planning.search_words import title_of
from trips.views.actions import OUT_OF_DATE
from trips.views.answers import Edit, answering, done, valid
from trips.views.compare import FORMS


@answering
def search_other(edit: Edit) -> HttpResponse:
    trip, kind = edit.access.trip, edit["kind"]
    if kind not in FORMS:
        raise PlanError(OUT_OF_DATE)
    require_stops(trip.plan)
    like = next(
        (one.query for one in tables.asked_by(trip) if edit.number("search") in one.listing_ids), None
    )
    query = valid(FORMS[kind](trip.plan, edit.data, like=like)).query
    found = edit.searches.unwatched().show(query, trip.plan)
    response = done(edit, title_of(query), notes=() if found.result.answered else [found.summary])
    address = f"{reverse('trips:compare', args=[trip.pk])}?view={kind}&search={found.listing_id}"
    response["HX-Trigger-After-Swap"] = json.dumps({"compare": address})
    return response


@answering
def compare_dates(edit: Edit) -> HttpResponse:
    """`agreed` is the number of paid requests that the page showed: a cached search may have lapsed since."""
    nearby = NearbyDays(edit.access.trip, edit.now)
    estimate = next((one for one in nearby.estimates if one.reach == edit.number("reach")), None)
    if estimate is None:
        raise PlanError(OUT_OF_DATE)
    if estimate.requests.total() > (edit.number("agreed") or 0):
        raise PlanError(f"That now takes more than was shown. {estimate.cost}. Open Flexible dates again.")
    nearby.search(estimate, edit.searches)
    short = len(estimate.within_quota) < estimate.days
    searched = words.count(len(estimate.within_quota), "date")
    return done(edit, f"Looked at {searched}", notes=[estimate.quota] if short else ())


@answering
def try_dates(edit: Edit) -> HttpResponse:
    plan = edit.access.trip.plan
    days = {str(days): days for days in range(-flexible.MAX_SHIFT, flexible.MAX_SHIFT + 1)}.get(edit["days"])
    shift = flexible.moved(plan, days) if days and plan.stops else None
    if shift is None or edit["start"] != shift.start.isoformat():
        raise PlanError(OUT_OF_DATE)
    label = f"Go {shift.label}, {words.span(shift.start, shift.end)}"
    drafting.what_if(plan, label, shift.update, edit.searches.unwatched(), edit.now)
    response = done(edit, "The preview is ready. Nothing changes until you apply it")
    response["HX-Trigger-After-Swap"] = "previewed"
    return response
