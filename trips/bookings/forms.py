"""What a traveller types on a proposal's card, or to ask for other dates."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from django import forms

from trips.bookings.models import Booking, Proposal
from trips.forms import fields
from trips.forms.own import PricedForm
from trips.planning.plan import Item, Kind, Plan


class ElsewhereForm(PricedForm):
    """What the traveller did with the seller. Its fields have no ids, since a card can be on a page twice."""

    reference = fields.text("Booking reference", required=True, longest=60)

    def __init__(self, plan: Plan, proposal: Proposal, data: Any = None) -> None:
        currency = proposal.currency or plan.currency
        super().__init__(plan, data, start={"currency": currency})
        self.auto_id = False
        price = self.fields["price"]
        if proposal.action == Proposal.Action.CANCEL:
            del self.fields["reference"]
            price.label = "Refund (0 if none)"
        else:
            price.label, price.required = "Price paid, in all", True


class DatesForm(forms.Form):
    start = fields.day("Check-in", required=True)
    end = fields.day("Check-out", required=True)

    def __init__(self, booking: Booking, data: Any = None) -> None:
        super().__init__(data, initial=_days_of(booking.items), auto_id="sheet_%s")
        if booking.kind == Kind.STAY:
            return
        if len(booking.items) > 1:
            self.fields["start"].label, self.fields["end"].label = "First flight", "Last flight"
        else:
            self.fields["start"].label = "Day"
            del self.fields["end"]

    def clean(self) -> dict[str, Any]:
        if not self.has_changed():
            raise forms.ValidationError("Those are the dates that you have now. Choose another day.")
        return self.cleaned_data

    def new(self, name: str) -> date | None:
        """None for a day that stays as it is."""
        return self.cleaned_data[name] if name in self.changed_data else None


def _days_of(items: Sequence[Item]) -> dict[str, date | None]:
    first, last = items[0], items[-1]
    return {"start": first.first_day, "end": last.last_day if last.kind is Kind.STAY else last.first_day}
