"""The gateway's tables, to look at. An admin can expire a search, and end a source's pause."""

import json
from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.html import format_html, format_html_join

from providers import caching, gateway, quota, tallies
from providers.admin_bases import LogAdmin, NewestValues, ReadOnly
from providers.models import Health, Search, Tally, Usage
from providers.offers import FlightOffer, GroundOffer, Offer
from providers.queries import (
    ExperienceQuery,
    FlightQuery,
    ForecastQuery,
    GroundQuery,
    Query,
    RatesQuery,
    StayQuery,
    WebQuery,
)
from providers.services import SERVICES


class _Operated(ReadOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    def has_operate_permission(self, request: HttpRequest) -> bool:
        """Actions need the change permission, though no form lets anyone change a row."""
        return admin.ModelAdmin.has_change_permission(self, request)


class FreshnessFilter(admin.SimpleListFilter):
    title = parameter_name = "cache"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("fresh", "Fresh"), ("stale", "Not reused")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Search]) -> QuerySet[Search]:
        fresh = Q(fresh_until__gt=timezone.now())
        return queryset.filter({"fresh": fresh, "stale": ~fresh}.get(self.value() or "", Q()))


@admin.register(Search)
class SearchAdmin(LogAdmin, _Operated):
    list_display = ["fetched_at", "asked", "source", "status", "found", "fresh", "took"]
    list_filter = [FreshnessFilter, ("kind", NewestValues), ("source", NewestValues), "status", "synthetic"]
    list_per_page = 25
    time_field = "fetched_at"
    actions = ["expire"]
    fields = [
        *("kind", "asked", "source", "synthetic", "status", "problem", "fetched_at", "fresh_until", "took"),
        *("offer_table", "other_facts", "full_query", "key"),
    ]

    @admin.action(description="Expire the selected searches", permissions=["operate"])
    def expire(self, request: HttpRequest, searches: QuerySet[Search]) -> None:
        expired = caching.expire(searches.values_list("key", flat=True))
        self.message_user(request, f"Searches expired: {expired}. Trips keep what they were shown.")

    @admin.display(boolean=True, ordering="fresh_until")
    def fresh(self, search: Search) -> bool:
        return caching.is_fresh(search)

    @admin.display(description="query")
    def asked(self, search: Search) -> str:
        return _describe_query(gateway.load_query(search.query))

    @admin.display(description="offers")
    def found(self, search: Search) -> int:
        return len(search.offers)

    @admin.display(description="latency", ordering="latency")
    def took(self, search: Search) -> str:
        return f"{search.latency // timedelta(milliseconds=1)} ms"

    @admin.display(description="offers")
    def offer_table(self, search: Search) -> str:
        offers = gateway.stored_offers(search)
        cells = ((offer.id, _describe_offer(offer), offer.price or "unknown") for offer in offers)
        rows = format_html_join("", "<tr><td>{}</td><td>{}</td><td>{}</td></tr>", cells)
        table = "<table><thead><tr><th>Id</th><th>Offer</th><th>Price</th></tr></thead>{}</table>"
        return format_html(table, rows) if offers else "None"

    @admin.display(description="full query")
    def full_query(self, search: Search) -> str:
        return _as_json(search.query)

    @admin.display(description="facts")
    def other_facts(self, search: Search) -> str:
        return _as_json(search.facts) if search.facts else "None"


@admin.register(Tally)
class TallyAdmin(ReadOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["day", "source", "kind", "hit_rate", "hot_hits", "stored_hits", "misses"]
    list_display_links = None
    list_filter = ["day", "source", "kind"]
    ordering = ["-day", "source", "kind"]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        tallies.write()
        return super().changelist_view(request, extra_context)

    def hit_rate(self, tally: Tally) -> str:
        hits = tally.hot_hits + tally.stored_hits
        return f"{hits / (hits + tally.misses):.0%}"


@admin.register(Usage)
class UsageAdmin(ReadOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["service", "who", "period", "used", "limit", "left"]
    list_display_links = None
    list_filter = ["service"]
    ordering = ["payer", "-since", "service"]

    def who(self, usage: Usage) -> str:
        return usage.payer or "Everyone"

    def period(self, usage: Usage) -> str:
        return f"{usage.since:%B %Y}" if usage.payer in ("", quota.ALERTS) else f"{usage.since:%d %B %Y}"

    def limit(self, usage: Usage) -> int:
        if usage.payer == quota.ALERTS:
            return quota.alerts_share(SERVICES[usage.service])
        return quota.limit(SERVICES[usage.service], "daily" if usage.payer else "monthly")

    def left(self, usage: Usage) -> int:
        return max(self.limit(usage) - usage.used, 0)


@admin.register(Health)
class HealthAdmin(_Operated):
    list_display = ["service", "state", "answered_at", "failed_at", "problem", "failures"]
    list_display_links = None
    ordering = ["service"]
    actions = ["resume"]

    @admin.action(description="End the pause of the selected sources", permissions=["operate"])
    def resume(self, request: HttpRequest, sources: QuerySet[Health]) -> None:
        sources.update(paused_until=None, throttled=False)
        self.message_user(request, "The next search will try them.")

    def state(self, health: Health) -> str:
        if health.paused_until and health.paused_until > timezone.now():
            return f"Paused until {health.paused_until:%H:%M:%S} UTC"
        return "To be tried again" if health.failures or health.throttled else "Answering"


def _as_json(stored: object) -> str:
    return format_html("<pre>{}</pre>", json.dumps(stored, indent=2, ensure_ascii=False))


def _describe_query(query: Query) -> str:
    match query:
        case FlightQuery():
            return "; ".join(
                f"{'/'.join(leg.origins)} to {'/'.join(leg.destinations)} on {leg.day}" for leg in query.legs
            )
        case GroundQuery():
            return f"{query.origin.name} to {query.destination.name} on {query.day}"
        case StayQuery():
            return f"{query.name or 'Stays'} in {query.place.name}, {query.check_in} to {query.check_out}"
        case ExperienceQuery():
            return f"{query.text or 'Sights'} in {query.place.name}"
        case ForecastQuery():
            return f"Weather in {query.place.name}"
        case RatesQuery():
            return "Exchange rates"
        case WebQuery():
            return query.text


def _describe_offer(offer: Offer) -> str:
    if isinstance(offer, FlightOffer):
        return "; ".join(
            f"{journey.origin.code} {journey.departs:%d %b %H:%M} to "
            f"{journey.destination.code} {journey.arrives:%d %b %H:%M} "
            f"({', '.join(segment.number for segment in journey.segments)})"
            for journey in offer.journeys
        )
    if isinstance(offer, GroundOffer):
        return f"{offer.service or offer.mode.title()}, {offer.minutes} min"
    return offer.name
