"""The tabs of the trip. Each is drawn only when someone is looking at it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.safestring import SafeString
from django.views.decorators.http import require_GET

from providers import gateway
from providers.sources.registry import is_available
from trips import listings
from trips.bookings.views import tab as bookings
from trips.expenses import drawing as expenses
from trips.forms.brief import AllowancesForm, BriefForm
from trips.planning.brief import Need
from trips.planning.briefing import open_question
from trips.planning.budget import LEFT_OUT
from trips.planning.checks import to_confirm
from trips.planning.conditions import forecast_queries, forecasts_in
from trips.planning.daily_costs import costs_by_day
from trips.planning.findings import Level
from trips.planning.legs import is_home_leg, leg_number, legs_of
from trips.planning.plan import Kind
from trips.planning.search_words import title_of
from trips.searches import Searches
from trips.views import charts, compare, timeline
from trips.views.cards import for_tab
from trips.views.reading import Reading, access_for
from trips.views.scenes import scenes

REVISIONS_A_PAGE = 30
LISTS_OPEN = 3
Context = dict[str, Any]


def _days(reading: Reading) -> Context:
    plan = reading.trip.plan
    days = timeline.days_of(plan, reading.findings) if plan.items else []
    ideas = timeline.entries_for(plan.ideas, plan, ())
    timeline.number_pins(ideas)
    return {
        "days": days,
        "ideas": ideas,
        "scenes": scenes(plan, days, ideas),
        "tiles": settings.VOYAGER_MAP_TILES,
        "general": [f for f in reading.findings if not f.item_ids and f.level is not Level.UNCHECKED],
        "question": open_question(plan),
        "has_forecast": any(map(is_available, forecast_queries(plan, timezone.now().date()))),
        "has_travel": any(leg_number(item, plan) == 1 for item in plan.items),
    }


def _chosen(reading: Reading, *kinds: Kind) -> list[timeline.Entry]:
    plan = reading.trip.plan
    return timeline.entries_for(plan.of_kind(*kinds), plan, reading.findings)


def _lists(reading: Reading, *kinds: str) -> list[Context]:
    """The first few come drawn, and the page fetches the others when they are opened."""
    return [
        {
            "id": listing.pk,
            "title": title_of(gateway.load_query(listing.search.query)),
            "shortlist": for_tab(listing, reading.trip.plan) if position < LISTS_OPEN else None,
        }
        for position, listing in enumerate(listings.in_force(reading.trip, kinds))
    ]


def _travel(reading: Reading) -> Context:
    plan = reading.trip.plan
    searched = plan.brief.transport is Need.SEARCH
    return {
        "entries": _chosen(reading, Kind.FLIGHT, Kind.GROUND),
        "lists": _lists(reading, "flights", "ground"),
        "legs": [leg for leg in legs_of(plan) if searched or not is_home_leg(plan, leg.number)],
    }


def _stays(reading: Reading) -> Context:
    return {"entries": _chosen(reading, Kind.STAY), "lists": _lists(reading, "stays")}


def _things(reading: Reading) -> Context:
    plan = reading.trip.plan
    return {
        "entries": timeline.entries_for(plan.ideas, plan, ()),
        "lists": _lists(reading, "experiences"),
    }


def _budget(reading: Reading) -> Context:
    plan = reading.trip.plan
    foreign = {item.price.currency for item in plan.items if item.price and item.price.amount} - {
        plan.currency
    }
    ours = plan.rates.rate(plan.currency)
    rates = [
        {
            "currency": theirs.currency,
            "worth": f"{ours.per_euro / theirs.per_euro:.5g}",
            "as_of": min(ours.as_of, theirs.as_of),
            "sources": sorted({ours.source, theirs.source}),
        }
        for theirs in map(plan.rates.rate, sorted(foreign))
        if ours and theirs
    ]
    return {
        "form": AllowancesForm(plan),
        "rates": rates,
        "left_out": LEFT_OUT,
        "bars": charts.by_category(reading.budget),
        "chart": charts.by_day(costs_by_day(plan)),
        "ceiling_each": plan.brief.budget and plan.brief.budget / plan.brief.party.size,
    }


def _checks(reading: Reading) -> Context:
    return {"confirmations": to_confirm(reading.trip.plan, reading.findings)}


def _brief(reading: Reading) -> Context:
    plan = reading.trip.plan
    return {"form": BriefForm(plan)}


def _history(reading: Reading, page: str = "1") -> Context:
    revisions = reading.trip.revisions.select_related("author").defer("document").order_by("-number")
    return {"revisions": Paginator(revisions, REVISIONS_A_PAGE).get_page(page)}


@dataclass(frozen=True)
class Tab:
    name: str
    label: str
    icon: str
    context: Callable[[Reading], Context]

    def draw(self, reading: Reading) -> SafeString:
        return reading.draw(f"trips/panels/{self.name}.html", **self.context(reading))


TABS = {
    tab.name: tab
    for tab in (
        Tab("days", "Days", "calendar-days", _days),
        Tab("travel", "Travel", "plane", _travel),
        Tab("stays", "Stays", "bed-double", _stays),
        Tab("compare", "Compare", "table-2", compare.context),
        Tab("things", "Things to do", "compass", _things),
        Tab("bookings", "Bookings", "ticket-check", bookings.context),
        Tab("budget", "Budget", "wallet", _budget),
        Tab("expenses", "Expenses", "receipt", expenses.tab),
        Tab("checks", "Checks", "shield-check", _checks),
        Tab("brief", "Brief", "sliders-horizontal", _brief),
        Tab("history", "History", "history", _history),
    )
}


@require_GET
def panel(request: HttpRequest, trip_id: str, name: str) -> HttpResponse:
    reading = Reading(access_for(request, trip_id))
    if name not in TABS:
        raise Http404("No such tab.")
    return HttpResponse(TABS[name].draw(reading))


@require_GET
def weather(request: HttpRequest, trip_id: str) -> HttpResponse:
    """Apart from the days, so that they never wait for it."""
    reading = Reading(access_for(request, trip_id))
    plan = reading.trip.plan
    results = Searches(reading.trip)(forecast_queries(plan, timezone.now().date()))
    forecasts = [
        forecast
        for forecast in sorted(forecasts_in(results), key=lambda forecast: forecast.day)
        if (stop := plan.stop_on(forecast.day)) and getattr(stop.place, "id", None) == forecast.place_id
    ]
    problem = next((result.problem for result in results if not result.answered), "")
    return HttpResponse(reading.draw("trips/weather.html", forecasts=forecasts, problem=problem))


@require_GET
def revisions(request: HttpRequest, trip_id: str) -> HttpResponse:
    reading = Reading(access_for(request, trip_id))
    return HttpResponse(
        reading.draw("trips/revisions.html", **_history(reading, request.GET.get("page", "")))
    )
