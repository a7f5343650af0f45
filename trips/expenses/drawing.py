"""The Expenses tab, and an expense's card in the conversation."""

from typing import Any

from django.utils import timezone
from django.utils.safestring import SafeString

from trips.expenses.ledger import Ledger
from trips.views.reading import Reading

CARD = "expense"
SHOWN_AT_FIRST = 15


def tab(reading: Reading) -> dict[str, Any]:
    ledger, budget = Ledger(reading.trip), reading.budget
    planned = None if budget.is_unknown else ledger.planned(budget.total)
    return {
        "ledger": ledger,
        "me": ledger.roster.of(reading.access.user.pk),
        "planned": planned,
        "planned_each": planned and planned / budget.travellers,
        "comparisons": ledger.against(budget),
        "recent": ledger.entries[:SHOWN_AT_FIRST],
        "earlier": ledger.entries[SHOWN_AT_FIRST:],
        "today": timezone.localdate(),
    }


def card(reading: Reading, card_id: str) -> SafeString:
    expenses = reading.trip.expenses.select_related("payer").prefetch_related("shares__person")
    return reading.draw("expenses/card.html", expense=expenses.filter(pk=card_id).first())
