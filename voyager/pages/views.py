"""The pages that join everything: home, starting a trip, and the trip page's frame."""

from collections import Counter
from typing import Any
from zlib import crc32

from asgiref.sync import async_to_sync
from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from agent import transcript, turns
from agent.models import Turn
from trips import changes, drafting
from trips.access import trips_of
from trips.forms.brief import BriefForm
from trips.models import Trip
from trips.planning.briefing import update_brief
from trips.planning.budget import budget_of
from trips.planning.plan import PlanError
from trips.searches import Searches
from trips.views.panels import TABS
from trips.views.reading import Reading, access_for, traveller
from trips.views.today import cards_from_now

TRIPS_A_PAGE = 12
LONGEST_SEARCH = 100
COVERS = 6
TRIP_STYLES = [
    *(f"css/{name}.css" for name in ("trip", "chat", "cards", "panels", "memory")),
    "leaflet/leaflet.css",
    *(f"css/{name}.css" for name in ("days", "export", "compare", "budget", "bookings", "destinations")),
    *(f"css/{name}.css" for name in ("sharing", "opinions", "expenses", "alerts")),
]
TRIP_SCRIPTS = [
    f"js/{name}.js"
    for name in ("morph", "live", "trip", "chat", "compare", "copy", "map", "days", "drag", "bookings")
]
# Fetched while the traveller types, so that they don't compete with the first plan.
TRIP_ASSETS = [*TRIP_STYLES, *TRIP_SCRIPTS, "leaflet/leaflet.js"]
EXAMPLES = (
    (
        "utensils",
        "Plan a week in Barcelona for two from San Francisco in May, $4,000 budget, "
        "we love food and architecture",
    ),
    ("route", "Paris, Barcelona and Rome in 10 days from New York in June"),
    ("train-front", "A long weekend in Prague by train from Berlin in April, for two who love history"),
)


@require_http_methods(["GET", "HEAD", "POST"])
def home(request: HttpRequest) -> HttpResponse:
    message, refusal = request.POST.get("example") or request.POST.get("message", ""), ""
    if request.method == "POST":
        try:
            with transaction.atomic():
                turn = turns.start(changes.create(traveller(request)), message)
        except turns.Refused as refused:
            refusal = str(refused)
        else:
            async_to_sync(_launch)(turn)
            return redirect("trip", turn.trip_id)
    context = {
        "message": message,
        "refusal": refusal,
        "trip_assets": TRIP_ASSETS,
        "examples": EXAMPLES,
        "engine": turns.default_engine(),
    }
    return render(request, "home.html", context | _trip_list(request))


async def _launch(turn: Turn) -> None:
    turns.launch(turn)


def _trip_list(request: HttpRequest) -> dict[str, Any]:
    """With no status asked for, everything but the archive."""
    user, status = traveller(request), request.GET.get("status", "")
    status = status if status in Trip.Status.values else ""
    wanted = " ".join(request.GET.get("q", "").replace("\0", " ").split())[:LONGEST_SEARCH]
    found = trips_of(user).filter(*(Q(title__icontains=word) for word in wanted.split()))
    # Read once and without their plans, for the counts and the paging alike.
    listed = dict(found.values_list("pk", "status"))
    counts = Counter(listed.values())
    chosen = [pk for pk, its in listed.items() if (its == status if status else its != Trip.Status.ARCHIVED)]
    page = Paginator(chosen, TRIPS_A_PAGE).get_page(request.GET.get("page"))
    shown = Trip.objects.filter(pk__in=page.object_list).select_related("owner").order_by("-updated_at")
    shown = shown.annotate(companions=Count("memberships"))
    return {
        "page": page,
        "page_numbers": page.paginator.get_elided_page_range(page.number, on_each_side=1, on_ends=1),
        "cards": [(trip, budget_of(trip.plan), crc32(trip.pk.encode()) % COVERS) for trip in shown],
        "wanted": wanted,
        "longest_search": LONGEST_SEARCH,
        "can_search": wanted or len(listed) > TRIPS_A_PAGE,
        "status": status,
        "statuses": [(value, label, counts[value]) for value, label in Trip.Status.choices],
        "has_trips": bool(listed or wanted),
        "locale": user.locale,
    }


@require_http_methods(["GET", "HEAD", "POST"])
def new_trip(request: HttpRequest) -> HttpResponse:
    user, now = traveller(request), timezone.now()
    blank = changes.blank_plan(user)
    form = BriefForm(blank, request.POST if request.method == "POST" else None)
    if form.is_valid() and (problem := update_brief(blank, form.update, now.date()).problem):
        form.add_error(None, problem)
    if not form.is_valid():
        return render(request, "new_trip.html", {"form": form})
    access = changes.create(user)
    # The party was there to be seen, so leaving it as it stood confirms it.
    update = form.update.model_copy(update={"adults": form.cleaned_data["adults"]})
    try:
        change = changes.apply(
            access, lambda plan: drafting.redraft(plan, update, Searches(access.trip), now)
        )
    except PlanError as error:
        changes.delete(access)
        form.add_error(None, str(error))
        return render(request, "new_trip.html", {"form": form})
    if change.notes:
        messages.info(request, " ".join(change.notes))
    return redirect(access.trip)


@require_safe
@never_cache
def trip(request: HttpRequest, trip_id: str) -> HttpResponse:
    reading = Reading(access_for(request, trip_id))
    turns.recover(reading.trip)
    page = transcript.page_of(reading)
    latest = page.latest
    tab = TABS.get(request.GET.get("tab", ""), TABS["days"])
    today = cards_from_now(reading)
    is_under_way = any(card["is_now"] for card in today)
    has_no_chat = latest is None and reading.trip.plan.items
    context = {
        "today": today,
        "styles": TRIP_STYLES,
        "scripts": TRIP_SCRIPTS,
        "tabs": TABS.values(),
        "open_tab": tab,
        "panel": tab.draw(reading),
        "side": "trip" if "tab" in request.GET or is_under_way or has_no_chat else "chat",
        "entries": transcript.entries(reading, page),
        "earlier": page.earlier,
        "longest_message": settings.VOYAGER_MAX_MESSAGE_CHARS,
    }
    return render(request, "trip.html", reading.context() | transcript.prompts(reading, latest) | context)
