"""What is next, for someone who is on their trip."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_safe

from trips.access import trips_of
from trips.exports.entries import entry_of
from trips.models import Trip
from trips.planning.plan import Item, Plan
from trips.planning.today import Outlook, outlook_at, outlooks
from trips.views.reading import Reading, access_for, traveller

AHEAD = timedelta(days=2)  # how long a page that is left open keeps up; also more than any zone's offset


def cards(plan: Plan, found: Iterable[Outlook], now: datetime, locale: str) -> list[dict[str, Any]]:
    def entry(item: Item) -> Any:
        return entry_of(item, plan, (), locale)

    return [
        {
            "outlook": outlook,
            "is_now": outlook.since <= now < outlook.until,
            "current": outlook.current and entry(outlook.current),
            "next": outlook.next and entry(outlook.next.item),
            "untimed": list(map(entry, outlook.untimed)),
        }
        for outlook in found
    ]


def cards_from_now(reading: Reading) -> list[dict[str, Any]]:
    trip, now = reading.trip, timezone.now()
    if not (trip.starts_on and trip.starts_on <= (now + 2 * AHEAD).date()):
        return []
    near = (each for each in outlooks(trip.plan) if now < each.until and each.since < now + AHEAD)
    return cards(trip.plan, near, now, reading.access.user.locale)


@require_GET
def today(request: HttpRequest, trip_id: str) -> HttpResponse:
    reading = Reading(access_for(request, trip_id))
    return HttpResponse(reading.draw("trips/today.html", today=cards_from_now(reading)))


@require_safe
@never_cache
def current_trip(request: HttpRequest) -> HttpResponse:
    """Where the installed app opens: the trip that is under way, or else home."""
    now = timezone.now()
    near = trips_of(traveller(request)).filter(
        starts_on__lte=(now + AHEAD).date(), ends_on__gte=(now - AHEAD).date()
    )
    trips = near.exclude(status=Trip.Status.ARCHIVED)
    return redirect(next((trip for trip in trips if outlook_at(trip.stored_plan, now)), "home"))
