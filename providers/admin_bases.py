"""What the admin's pages share. It is here because every other package may import this one."""

from datetime import datetime
from typing import Any, NamedTuple

from django.contrib import admin
from django.contrib.admin.views.main import ORDER_VAR, PAGE_VAR, SEARCH_VAR, ChangeList
from django.core.paginator import Paginator
from django.db.models import BigIntegerField, QuerySet
from django.http import HttpRequest
from django.utils.functional import cached_property

NEWEST = 10_000
_BY_ID = "id__gt"  # one of the admin's own lookups: 0 asks for the whole log


class ReadOnly:
    """For rows that the product writes, and staff only look at."""

    is_deletable = False

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        if self.is_deletable:
            return bool(super().has_delete_permission(request, obj))  # type: ignore[misc]
        # Django also asks this before it deletes a trip or a user, which have to take their rows with them.
        view = request.resolver_match.view_name if request.resolver_match else ""
        return view.startswith(("admin:trips_trip_", "admin:accounts_user_"))


class Edge(NamedTuple):
    """The newest row that a log's list leaves out."""

    id: int
    at: datetime


def covers_whole_log(request: HttpRequest) -> bool:
    return _BY_ID in request.GET


class LogPaginator(Paginator):  # type: ignore[type-arg]
    most = BigIntegerField.MAX_BIGINT

    @cached_property
    def count(self) -> int:
        # In the order of ids, or else SQLite counts along the whole index of a filtered field.
        rows: Any = self.object_list
        return int(rows.order_by("-pk").values("pk")[: self.most].count())


class LogList(ChangeList):
    """Its newest rows, so that counting, sorting and searching take no longer as the log grows."""

    model_admin: "LogAdmin"
    paginator: LogPaginator
    edge: Edge | None = None

    def get_queryset(self, request: HttpRequest, *args: Any, **kwargs: Any) -> QuerySet[Any]:
        log = self.model_admin
        rows: QuerySet[Any] = super().get_queryset(request, *args, **kwargs).defer(*log.unlisted)
        if log.named_by(request.GET.get(SEARCH_VAR, "")):
            return rows
        self.edge = None if covers_whole_log(request) else log.edge()
        if self.edge:
            rows = rows.filter(pk__gt=self.edge.id)
        elif ORDER_VAR in self.params:
            return rows
        # Without a second bound on the ids, SQLite would rather walk the whole index of another field.
        return rows.filter(pk__lte=BigIntegerField.MAX_BIGINT)

    @property
    def has_uncounted_rows(self) -> bool:
        return self.result_count == self.paginator.most

    @property
    def whole_log_link(self) -> str:
        return self.get_query_string({_BY_ID: 0})


class NewestValues(admin.AllValuesFieldListFilter):
    """Django's own reads the whole table to list its choices."""

    def __init__(self, field: Any, request: HttpRequest, params: Any, model: Any, log: Any, **kwargs: Any):
        super().__init__(field, request, params, model, log, **kwargs)
        if edge := log.edge():
            newest = model.objects.filter(pk__gt=edge.id).order_by().values_list(field.name, flat=True)
            self.lookup_choices = sorted({*newest, *(self.lookup_val or ())})  # type: ignore[assignment]


class LogAdmin(ReadOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    change_list_template = "admin/log_list.html"
    ordering = ["-pk"]
    show_full_result_count = False
    time_field = "created_at"
    unlisted: list[str] = []  # large fields that the list doesn't show
    search_keys: list[
        str
    ] = []  # indexed fields, for which a search that matches exactly covers the whole log

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return LogList

    def get_paginator(self, request: HttpRequest, *args: Any, **kwargs: Any) -> LogPaginator:
        """The whole log is counted only far enough to offer the next page, and to rule out "Show all"."""
        paginator = LogPaginator(*args, **kwargs)
        if covers_whole_log(request):
            page = request.GET.get(PAGE_VAR, "")
            shown = paginator.per_page * (int(page) if page.isdecimal() and len(page) < 10 else 1)
            paginator.most = max(shown, self.list_max_show_all) + 1
        return paginator

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        if named := self.named_by(search_term):
            return queryset.filter(**named), False
        return super().get_search_results(request, queryset, search_term)

    def named_by(self, search_term: str) -> dict[str, str] | None:
        term = search_term.strip().lower()
        lookups = ({key: term} for key in self.search_keys if term and term.isprintable())
        return next((one for one in lookups if self.model.objects.filter(**one).exists()), None)

    def edge(self) -> Edge | None:
        older = self.model.objects.order_by("-pk").values("pk")[NEWEST : NEWEST + 1]
        found = self.model.objects.filter(pk__in=older).values_list("pk", self.time_field).first()
        return Edge(*found) if found else None
