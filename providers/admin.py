import json
from datetime import timedelta
from typing import TYPE_CHECKING

from django.contrib import admin
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join

from providers import gateway
from providers.models import Search
from providers.offers import FlightOffer, GroundOffer, Offer
from providers.queries import FlightQuery, GroundQuery, Query, StayQuery

if TYPE_CHECKING:
    _SearchAdmin = admin.ModelAdmin[Search]
else:
    _SearchAdmin = admin.ModelAdmin


@admin.register(Search)
class SearchAdmin(_SearchAdmin):
    list_display = ["fetched_at", "kind", "asked", "source", "status", "found", "synthetic", "took"]
    list_filter = ["kind", "source", "status", "synthetic"]
    list_per_page = 25
    ordering = ["-fetched_at"]
    fields = [
        *("kind", "asked", "source", "synthetic", "status", "problem", "fetched_at", "fresh_until", "took"),
        *("offer_table", "full_query", "key"),
    ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Search | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Search | None = None) -> bool:
        return False

    @admin.display(description="query")
    def asked(self, search: Search) -> str:
        return _describe_query(gateway.load(search).query)

    @admin.display(description="offers")
    def found(self, search: Search) -> int:
        return len(search.offers)

    @admin.display(description="latency", ordering="latency")
    def took(self, search: Search) -> str:
        return f"{search.latency // timedelta(milliseconds=1)} ms"

    @admin.display(description="offers")
    def offer_table(self, search: Search) -> str:
        offers = gateway.load(search).offers
        cells = ((offer.id, _describe_offer(offer), offer.price or "unknown") for offer in offers)
        rows = format_html_join("", "<tr><td>{}</td><td>{}</td><td>{}</td></tr>", cells)
        table = "<table><thead><tr><th>Id</th><th>Offer</th><th>Price</th></tr></thead>{}</table>"
        return format_html(table, rows) if offers else "None"

    @admin.display(description="full query")
    def full_query(self, search: Search) -> str:
        return format_html("<pre>{}</pre>", json.dumps(search.query, indent=2, ensure_ascii=False))


def _describe_query(query: Query) -> str:
    if isinstance(query, FlightQuery):
        return "; ".join(
            f"{'/'.join(leg.origins)} to {'/'.join(leg.destinations)} on {leg.day}" for leg in query.legs
        )
    if isinstance(query, GroundQuery):
        return f"{query.origin.name} to {query.destination.name} on {query.day}"
    if isinstance(query, StayQuery):
        return f"{query.name or 'Stays'} in {query.place.name}, {query.check_in} to {query.check_out}"
    return f"{query.text or 'Sights'} in {query.place.name}"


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
