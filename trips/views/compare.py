"""The Compare tab. What it shows is all in its address, which the page keeps through live updates."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_GET

from trips import listings, tables
from trips.forms.compare import OtherFlightsForm, OtherStaysForm
from trips.models import Trip
from trips.nearby_days import NearbyDays
from trips.planning import flexible
from trips.searches import result_of
from trips.tables import Asked
from trips.views.reading import Reading, access_for

VIEWS = {"flights": "Flights", "stays": "Stays", "dates": "Flexible dates"}
FORMS: dict[str, type[OtherFlightsForm | OtherStaysForm]] = {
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
        "form": FORMS[kind](trip.plan, like=chosen.query if chosen else None),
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
