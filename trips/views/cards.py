"""Cards, drawn against the plan as it now is, for the conversation and for the tabs alike."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.safestring import SafeString
from django.views.decorators.http import require_GET

from trips import listings, previews
from trips.views.panels import not_yet_planned
from trips.views.reading import Reading, access_for


def draw(reading: Reading, kind: str, card_id: str) -> SafeString:
    if kind == "listing":
        return reading.draw("trips/cards/shortlist.html", shortlist=_shortlist(reading, card_id))
    if kind == "preview":
        preview = get_object_or_404(reading.trip.previews, pk=card_id)
        stale = preview not in previews.applicable(reading.trip)
        return reading.draw(
            "trips/cards/preview.html", preview=preview, stale=stale, unfolded=len(reading.previews) == 1
        )
    return reading.draw("trips/cards/budget.html")


@require_GET
def card(request: HttpRequest, trip_id: str, kind: str, card_id: str = "") -> HttpResponse:
    return HttpResponse(draw(Reading(access_for(request, trip_id)), kind, card_id))


@require_GET
def more(request: HttpRequest, trip_id: str, card_id: str) -> HttpResponse:
    """The options after the first few."""
    reading = Reading(access_for(request, trip_id))
    shortlist = _shortlist(reading, card_id)
    if "unplanned" in request.GET:
        shortlist = not_yet_planned(shortlist)
    options = shortlist.candidates[listings.SHOWN_AT_FIRST :]
    return HttpResponse(reading.draw("trips/cards/options.html", options=options))


def _shortlist(reading: Reading, listing_id: str) -> listings.Shortlist:
    listing = get_object_or_404(reading.trip.listings.select_related("search"), pk=listing_id)
    return listings.present(listing, reading.trip.plan)
