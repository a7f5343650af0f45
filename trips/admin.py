"""Trips, to look at. Only `trips.changes` writes one, so nothing here edits them."""

import json

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join

from providers.admin_bases import ReadOnly
from trips import changes
from trips.access import Access, Role
from trips.models import Trip
from trips.planning import summary


@admin.register(Trip)
class TripAdmin(ReadOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["title", "owner", "status", "starts_on", "ends_on", "revision", "updated_at"]
    list_filter = ["status", "updated_at"]
    list_select_related = ["owner"]
    search_fields = ["=id", "title", "owner__email"]
    ordering = ["-updated_at"]
    fields = [
        "id",
        "title",
        "owner",
        "status",
        "revision",
        "created_at",
        "updated_at",
        "brief",
        "cost",
        "whole_plan",
        "history",
    ]
    is_deletable = True
    view_on_site = False  # being staff gives no access to someone's trip page

    def get_queryset(self, request: HttpRequest) -> QuerySet[Trip]:
        return super().get_queryset(request).defer("document")

    def brief(self, trip: Trip) -> str:
        return summary.of_brief(trip.plan)

    def cost(self, trip: Trip) -> str:
        return summary.of_cost(trip.plan)

    def whole_plan(self, trip: Trip) -> str:
        document = json.dumps(trip.document, indent=2, ensure_ascii=False)
        return format_html("<details><summary>As stored</summary><pre>{}</pre></details>", document)

    def history(self, trip: Trip) -> str:
        revisions = trip.revisions.order_by("-number")
        stored = revisions.values_list("created_at", "number", "summary", "author__email", "via", "restores")
        cells = (
            (f"{at:%Y-%m-%d %H:%M}", *("–" if one is None else one for one in rest)) for at, *rest in stored
        )
        head = format_html_join("", "<th>{}</th>", zip(("At", "Number", "Summary", "By", "Via", "Restores")))
        rows = format_html_join("", f"<tr>{'<td>{}</td>' * 6}</tr>", cells)
        return format_html("<table><thead><tr>{}</tr></thead>{}</table>", head, rows)

    def delete_model(self, request: HttpRequest, obj: Trip) -> None:
        changes.delete(Access(obj, obj.owner, Role.OWNER))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Trip]) -> None:
        for trip in queryset:
            self.delete_model(request, trip)
