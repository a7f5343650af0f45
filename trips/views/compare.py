"""The Compare tab. What it shows is all in its address, which the page keeps through live updates."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_GET

from trips import drafting, listings, tables
from trips.forms.compare import OtherFlightsForm, OtherStaysForm
from trips.models import Trip
from trips.nearby_days import NearbyDays
from trips.planning import flexible, words
from trips.planning.edits import require_stops
from trips.planning.plan import PlanError
from trips.planning.search_words import title_of
from trips.searches import result_of
from trips.tables import Asked
from trips.views.actions import OUT_OF_DATE
from trips.views.answers import Edit, answering, done, valid
from trips.views.reading import Reading, access_for

VIEWS = {"flights": "Flights", "stays": "Stays", "dates": "Flexible dates"}
_FORMS: dict[str, type[OtherFlightsForm | OtherStaysForm]] = {
    "flights": OtherFlightsForm,
    "stays": OtherStaysForm,
}


def context(reading: Reading, wanted: Mapping[str, Any] | None = None) -> dict[str, Any]:
    wanted = wanted or {}
    view = wanted.get("view") if wanted.get("view") in VIEWS else "flights"
    common = {"views": VIEWS, "view": view, "here": reverse("trips:compare", args=[reading.trip.pk])}
    if not reading.trip.plan.stops:
        return common
    return common | (_dates(reading.trip) if view == "dates" else _table(reading.trip, str(view), wanted))


@require_GET
def compare(request: HttpRequest, trip_id: str) -> HttpResponse:
    reading = Reading(access_for(request, trip_id))
    return HttpResponse(reading.draw("trips/panels/compare.html", **context(reading, request.GET)))


@answering
def search_other(edit: Edit) -> HttpResponse:
    trip, kind = edit.access.trip, edit["kind"]
    if kind not in _FORMS:
        raise PlanError(OUT_OF_DATE)
    require_stops(trip.plan)
    like = next(
        (one.query for one in tables.asked_by(trip) if edit.number("search") in one.listing_ids), None
    )
    query = valid(_FORMS[kind](trip.plan, edit.data, like=like)).query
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


def _table(trip: Trip, kind: str, wanted: Mapping[str, Any]) -> dict[str, Any]:
    searches = [asked for asked in tables.asked_by(trip) if asked.query.kind == kind]
    in_force = [listing.pk for listing in listings.in_force(trip, [kind])]
    chosen = _chosen(searches, [wanted.get("search"), *map(str, in_force)])
    listing = trip.listings.select_related("search").get(pk=chosen.id) if chosen else None
    sort = wanted.get("sort", "")
    return {
        "searches": searches,
        "in_force": in_force,
        "chosen": chosen,
        "table": tables.table_of(result_of(listing), trip.plan, sort, timezone.now()) if listing else None,
        "form": _FORMS[kind](trip.plan, like=chosen.query if chosen else None),
    }


def _chosen(searches: Sequence[Asked], preferred: Sequence[str | None]) -> Asked | None:
    by_id = {str(listing_id): asked for asked in searches for listing_id in asked.listing_ids}
    newest = max(searches, key=lambda asked: asked.id, default=None)
    return next((by_id[key] for key in preferred if key in by_id), newest)


def _dates(trip: Trip) -> dict[str, Any]:
    nearby = NearbyDays(trip, timezone.now())
    days = nearby.prices()
    reach = max((abs(day.shift.days) for day in days if day.was_searched), default=0)
    shown = [day for day in days if reach and abs(day.shift.days) <= reach]
    totals = [day.total for day in shown if day.total]
    results = [part.result for day in shown for part in day.parts if part.result and part.offer]
    return {
        "estimates": nearby.estimates,
        "obstacle": next((shift.obstacle for shift in nearby.shifts if shift.days == 1), ""),
        "needed": nearby.shifts[0].queries,
        "cost_now": flexible.cost_now(trip.plan, nearby.shifts[0].queries),
        "days": [(day, [(part, nearby.listing_ids.get(part.query)) for part in day.parts]) for day in shown],
        "lowest": min(totals) if len(totals) > 1 else None,
        "synthetic": any(result.synthetic for result in results),
        "sources": sorted({part.offer.receipt.source for day in shown for part in day.parts if part.offer}),
        "oldest": min((result.fetched_at for result in results), default=None),
    }
