"""The logs of conversations, tool calls and model calls. They are a record, so nothing here edits them."""

from typing import Any

from django.contrib import admin
from django.db.models import Avg, Count, Max, Q, QuerySet, Sum
from django.db.models.functions import Round
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.text import Truncator

from agent.models import Correction, ModelCall, ToolCall, Turn
from agent.trace import trace_of
from providers.admin_bases import LogAdmin, NewestValues, covers_whole_log


class TotalledAdmin(LogAdmin):
    """A list that is headed by totals of whatever its filters leave.

    Those of the whole log have to read all of it, so the page comes without them, and then asks for them.
    """

    change_list_template = "admin/agent/with_totals.html"
    totals_by: str
    totals: dict[str, Any]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        response = super().changelist_view(request, extra_context)
        if isinstance(response, TemplateResponse) and "cl" in (context := response.context_data or {}):
            found = context["cl"]
            if "HX-Request" in request.headers:
                response.template_name = "admin/agent/totals.html"
            elif covers_whole_log(request):
                return response
            has_choices = getattr(self.opts.get_field(self.totals_by), "choices", None)
            context["totals_filter"] = self.totals_by + ("__exact" if has_choices else "")  # as the sidebar's
            context["totals_head"] = [self.totals_by, *self.totals]
            context["totals"] = self._totals(found.queryset if found.result_count else found.queryset.none())
        return response

    def _totals(self, rows: QuerySet[Any]) -> list[tuple[str, list[Any]]]:
        sums = {f"total_{number}": total for number, total in enumerate(self.totals.values())}
        groups = rows.order_by(self.totals_by).values_list(self.totals_by).annotate(**sums)
        overall = list(rows.aggregate(**sums).values())
        return [*((name, figures) for name, *figures in groups), ("All", overall)]


@admin.register(Turn)
class TurnAdmin(TotalledAdmin):
    list_display = ["created_at", "trip", "author", "opening_words", "engine", "status", "asked"]
    list_filter = ["status", "engine", "created_at"]
    list_select_related = ["trip", "author"]
    search_fields = ["message", "author__email", "trip__title"]
    search_keys = ["author__email", "trip"]
    unlisted = ["reply", "trip__document"]
    search_help_text = "Words of a message, an email address, or a trip's title or id."
    change_form_template = "admin/agent/trace.html"
    totals_by = "engine"
    totals = {
        "turns": Count("pk"),
        "conversations": Count("trip", distinct=True),
        "failed": Count("pk", filter=Q(status__in=[Turn.Status.FAILED, Turn.Status.INTERRUPTED])),
    }

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        traced = context | {"trace": trace_of(context["original"])}
        return super().render_change_form(request, traced, *args, **kwargs)

    @admin.display(description="message")
    def opening_words(self, turn: Turn) -> str:
        return Truncator(turn.message).chars(80)


@admin.register(ToolCall)
class ToolCallAdmin(TotalledAdmin):
    list_display = ["created_at", "name", "label", "status", "milliseconds", "cache_hit", "error", "turn"]
    list_filter = [
        ("name", NewestValues),
        "status",
        "cache_hit",
        ("parent", admin.EmptyFieldListFilter),
        "created_at",
    ]
    list_select_related = ["turn"]
    unlisted = ["arguments", "result", "turn__reply"]
    totals_by = "name"
    totals = {
        "calls": Count("pk"),
        "failed": Count("pk", filter=~Q(error="")),
        "cache hits": Count("pk", filter=Q(cache_hit=True)),
        "mean ms": Round(Avg("milliseconds")),
        "slowest ms": Max("milliseconds"),
    }


@admin.register(Correction)
class CorrectionAdmin(TotalledAdmin):
    list_display = ["created_at", "rule", "turn", "turn__engine", "turn__correction"]
    list_filter = ["rule", "turn__engine", "created_at"]
    list_select_related = ["turn"]
    totals_by = "rule"
    totals = {"corrections": Count("pk"), "conversations": Count("turn__trip", distinct=True)}


@admin.register(ModelCall)
class ModelCallAdmin(TotalledAdmin):
    list_display = [
        "created_at",
        "model",
        "cost",
        "stop_reason",
        "error",
        "input_tokens",
        "cache_write_tokens",
        "cache_read_tokens",
        "output_tokens",
        "web_searches",
        "milliseconds",
        "turn",
    ]
    list_filter = [
        ("model", NewestValues),
        ("stop_reason", NewestValues),
        ("error", admin.EmptyFieldListFilter),
        "created_at",
    ]
    list_select_related = ["turn"]
    search_fields = search_keys = ["user__email"]
    search_help_text = "An email address."
    totals_by = "model"
    totals = {
        "calls": Count("pk"),
        "input tokens": Sum("input_tokens"),
        "cache writes": Sum("cache_write_tokens"),
        "cache reads": Sum("cache_read_tokens"),
        "output tokens": Sum("output_tokens"),
        "cost (USD)": Sum("cost"),
        "unpriced calls": Count("pk", filter=Q(unpriced=True)),
    }
