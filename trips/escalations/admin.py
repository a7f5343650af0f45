"""The queue. An escalation is answered through `answering`, and never edited."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Case, OuterRef, QuerySet, Subquery, When
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from providers.admin_bases import ReadOnly
from trips.escalations import answering, asking
from trips.escalations.models import Escalation, Remark
from trips.planning import summary
from trips.views.reading import traveller

OTHERS_SHOWN = 5
BUTTONS = {
    Remark.Kind.REPLIED: "Send reply",
    Remark.Kind.APPROVED: "Approve",
    Remark.Kind.DECLINED: "Decline",
    Remark.Kind.CLOSED: "Close",
}

admin.site.index_template = "admin/escalations/index.html"


class AnswerForm(forms.Form):
    kind = forms.TypedChoiceField(choices=BUTTONS.items(), coerce=Remark.Kind)
    words = forms.CharField(
        max_length=answering.MAX_WORDS_CHARS,
        required=False,
        widget=forms.Textarea({"rows": 5, "aria-describedby": "words-help"}),
    )


@admin.register(Escalation)
class EscalationAdmin(ReadOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["reason", "state", "traveller", "trip", "total", "created_at"]
    list_filter = ["status", "reason"]
    list_select_related = ["traveller", "trip"]
    search_fields = ["traveller__email", "trip__title", "=trip__id"]
    search_help_text = "An email address, or a trip's title or id."
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Escalation]:
        last = Remark.objects.filter(escalation=OuterRef("pk")).order_by("-pk").values("kind")[:1]
        return Escalation.objects.annotate(last_remark=Subquery(last))

    def get_ordering(self, request: HttpRequest) -> list[Any]:
        """The open ones, longest wait first; then the rest, newest first."""
        return [Case(When(status=Escalation.Status.OPEN, then="created_at")).asc(nulls_last=True), "-pk"]

    @admin.display(description="status", ordering="status")
    def state(self, escalation: Any) -> str:
        if not escalation.is_open:
            return str(escalation.get_status_display())
        return "Open: replied" if escalation.last_remark == Remark.Kind.REPLIED else "Open: needs an answer"

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Escalations"})

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        escalation, staff = self.get_object(request, object_id), traveller(request)
        if escalation is None:
            raise Http404("No such escalation.")
        form = AnswerForm(request.POST if request.method == "POST" else None)
        if form.is_valid():
            try:
                answering.answer(escalation, staff, **form.cleaned_data)
            except answering.Refused as refusal:
                form.add_error(None, f"{refusal} Nothing was sent.")
            else:
                self.log_change(request, escalation, form.cleaned_data["kind"].label.capitalize())
                self.message_user(request, "Your answer is in the traveller's conversation.")
                if escalation.is_open:
                    return redirect(request.path)
                return redirect("admin:escalations_escalation_changelist")
        trip = escalation.trip
        context = {
            "opts": self.opts,
            "title": escalation.get_reason_display(),
            "escalation": escalation,
            "proposal": escalation.proposal,
            "remarks": escalation.remarks.select_related("author"),
            "others": trip.escalations.exclude(pk=escalation.pk).order_by("-pk")[:OTHERS_SHOWN],
            "brief": summary.of_brief(trip.plan),
            "cost": summary.of_cost(trip.plan),
            "cap": settings.VOYAGER_SPENDING_CAP,
            "form": form,
            "obstacle": answering.obstacle(escalation, staff)
            if asking.can_answer(staff)
            else "To answer, you need the permission “Can change escalation”.",
            "buttons": {kind.value: BUTTONS[kind] for kind in answering.choices(escalation)},
        }
        page = self.admin_site.each_context(request) | context
        return TemplateResponse(request, "admin/escalations/answer.html", page)
