"""Trips, to look at. Only `trips.changes` writes one, so nothing here edits them."""

import json
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from trips import changes
from trips.access import Access, Role
from trips.models import Revision, Trip
from trips.planning import summary


class ViewOnly:
    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class RevisionInline(ViewOnly, admin.TabularInline):  # type: ignore[type-arg]
    model = Revision
    fields = ["number", "summary", "author", "via", "restores", "created_at"]
    readonly_fields = ["created_at"]
    ordering = ["-number"]
    can_delete = False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Revision]:
        return super().get_queryset(request).select_related("author").defer("document")


@admin.register(Trip)
class TripAdmin(ViewOnly, admin.ModelAdmin):  # type: ignore[type-arg]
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
    ]
    inlines = [RevisionInline]
    view_on_site = False  # being staff gives no access to someone's trip page

    def brief(self, trip: Trip) -> str:
        return summary.of_brief(trip.plan)

    def cost(self, trip: Trip) -> str:
        return summary.of_cost(trip.plan)

    def whole_plan(self, trip: Trip) -> str:
        document = json.dumps(trip.document, indent=2, ensure_ascii=False)
        return format_html("<details><summary>As stored</summary><pre>{}</pre></details>", document)

    def delete_model(self, request: HttpRequest, obj: Trip) -> None:
        changes.delete(Access(obj, obj.owner, Role.OWNER))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Trip]) -> None:
        for trip in queryset:
            self.delete_model(request, trip)
