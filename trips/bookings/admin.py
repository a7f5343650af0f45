"""The ledger and its log, to look at. Staff can do one thing here: say how an unknown outcome ended."""

from typing import Any, cast

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from providers.admin_bases import LogAdmin, ReadOnly
from trips.accounts.models import User
from trips.bookings import reconciling
from trips.bookings.models import AuditEntry, Booking, Proposal
from trips.bookings.sellers import Confirmation

_DEAL = ["id", "title", "traveller", "trip", "seller", "status", "money", "reference", "created_at"]


class StepInline(ReadOnly, admin.TabularInline):  # type: ignore[type-arg]
    model = AuditEntry
    fields = ["created_at", "step", "actor", "detail"]


class OutcomeForm(forms.ModelForm):  # type: ignore[type-arg]
    went_through = forms.TypedChoiceField(
        choices=[("yes", "It went through"), ("no", "It didn't, and nothing was charged")],
        coerce=lambda answer: answer == "yes",
        widget=forms.RadioSelect,
        label="What does Duffel say?",
        help_text="Look in Duffel's dashboard, or ask them. An order's metadata has this proposal's id.",
    )
    order_id = forms.RegexField(r"^ord_\w{1,90}$", required=False, help_text="For a new order: ord_…")
    airline_reference = forms.CharField(max_length=60, required=False, help_text="For a new order.")

    def clean(self) -> dict[str, Any]:
        said = self.cleaned_data
        if said.get("went_through") and self.instance.action == Proposal.Action.BOOK:
            if not (said.get("order_id") and said.get("airline_reference")):
                raise forms.ValidationError("Give the order's id and the airline's reference.")
            if Booking.objects.filter(order_id=said["order_id"]).exists():
                raise forms.ValidationError("That order already belongs to another booking.")
        return said


class DealAdmin(ReadOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["title", "traveller", "seller", "status", "money", "created_at"]
    list_filter = ["status", "seller", "created_at"]
    list_select_related = ["traveller"]
    search_fields = ["=id", "=reference", "title", "traveller__email"]
    ordering = ["-created_at"]


@admin.register(Booking)
class BookingAdmin(DealAdmin):
    fields = [*_DEAL, "order_id"]


@admin.register(Proposal)
class ProposalAdmin(DealAdmin):
    readonly_fields = ["action", *_DEAL, "booking", "conditions", "quote_id", "approved_at", "outcome"]
    form = OutcomeForm
    inlines = [StepInline]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        is_unsettled = obj and obj.status == Proposal.Status.CONFIRMING and reconciling.is_overdue(obj)
        return bool(is_unsettled) and request.user.has_perm("bookings.change_proposal")

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        asked = OutcomeForm.declared_fields if self.has_change_permission(request, obj) else ()
        return [*self.readonly_fields, *asked]

    def save_model(self, request: HttpRequest, obj: Proposal, form: Any, change: bool) -> None:
        said = form.cleaned_data
        found = Confirmation(said["airline_reference"], said["order_id"]) if said["went_through"] else None
        reconciling.settle(obj, found, cast(User, request.user))


@admin.register(AuditEntry)
class AuditEntryAdmin(LogAdmin):
    list_display = ["created_at", "step", "proposal", "actor", "detail"]
    list_filter = ["created_at"]
    list_select_related = ["proposal", "actor"]
    search_fields = ["=proposal__id", "=step", "actor__email"]
    search_keys = ["proposal", "step", "actor__email"]
