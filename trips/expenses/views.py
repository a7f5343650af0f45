from functools import partial

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_GET

from providers.rates import CURRENCIES
from trips.access import Role
from trips.expenses import people, recording, spreadsheet
from trips.expenses.forms import ExpenseForm
from trips.expenses.ledger import Ledger
from trips.expenses.models import Expense
from trips.planning import words
from trips.planning.plan import PlanError
from trips.views.answers import Edit, answering, done, valid
from trips.views.reading import Reading, access_for

_NO_SHEET = {"HX-Reswap": "none"}


@require_GET
def form(request: HttpRequest, trip_id: str) -> HttpResponse:
    access = access_for(request, trip_id, Role.EDITOR)
    reading, expense_id = Reading(access), request.GET.get("id", "")
    old = access.trip.expenses.filter(pk=expense_id).first()
    if expense_id and not old:
        return HttpResponse(reading.draw("trips/refused.html", problem=recording.DELETED), headers=_NO_SHEET)
    kind = old.kind if old else request.GET.get("kind", Expense.Kind.EXPENSE)
    if kind not in Expense.Kind.values:
        raise Http404("No such kind of expense.")
    return HttpResponse(reading.draw("expenses/form.html", form=ExpenseForm(access, kind, old)))


@answering
def save(edit: Edit) -> HttpResponse:
    access = edit.access
    old = access.trip.expenses.filter(pk=edit["id"]).first()
    if edit["id"] and not old:
        raise PlanError(recording.DELETED)
    kind = old.kind if old else edit["kind"]
    if kind not in Expense.Kind.values:
        raise PlanError("That didn't make sense. Reload the page and try again.")
    filled = valid(ExpenseForm(access, kind, old, edit.data))
    entry = filled.entry(partial(recording.todays_rate, access.trip.stored_plan, edit.searches))
    if old:
        recording.change(access, old.pk, edit.number("version"), entry)
        return done(edit, f"Saved the {kind}")
    expense = recording.add(access, entry, filled.cleaned_data["key"])
    if (expense.money, expense.title) != (entry.money, entry.title):
        raise PlanError(f"This was already saved, as {expense.money}. Edit it in the list.")
    return done(edit, f"Recorded the {kind} of {expense.money.format(access.user.locale)}")


@answering
def delete(edit: Edit) -> HttpResponse:
    recording.delete(edit.access, edit["id"], edit.number("version"))
    return done(edit, "Deleted")


@require_GET
def sheet(request: HttpRequest, trip_id: str) -> HttpResponse:
    """The sheet for one person, or for the currency."""
    reading = Reading(access_for(request, trip_id, Role.EDITOR))
    ledger = Ledger(reading.trip)
    if "person" not in request.GET:
        return HttpResponse(reading.draw("expenses/currency.html", ledger=ledger, currencies=CURRENCIES))
    for standing in ledger.standings:
        if str(standing.person.pk) == request.GET["person"]:
            return HttpResponse(reading.draw("expenses/person.html", ledger=ledger, standing=standing))
    return HttpResponse(reading.draw("trips/refused.html", problem=people.GONE), headers=_NO_SHEET)


@answering
def add_people(edit: Edit) -> HttpResponse:
    added = people.add(edit.access, [name for name in edit["names"].split(",") if name.strip()])
    return done(edit, f"Added {words.listing([each.name for each in added])}")


@answering
def save_person(edit: Edit) -> HttpResponse:
    with people.editing(edit.access):
        if edit["member"]:
            people.match(edit.access, edit.number("id"), edit.number("member"))
        people.rename(edit.access, edit.number("id"), edit["name"])
    return done(edit, "Saved")


@answering
def remove_person(edit: Edit) -> HttpResponse:
    people.remove(edit.access, edit.number("id"))
    return done(edit, "Removed")


@answering
def set_currency(edit: Edit) -> HttpResponse:
    trip, new = edit.access.trip, edit["currency"]
    if new not in CURRENCIES:
        raise PlanError("Choose a currency from the list.")
    if new != (old := recording.ledger_currency(trip)):
        recording.convert_all(
            edit.access, old, recording.todays_rate(trip.stored_plan, edit.searches, old, new)
        )
    return done(edit, f"Balances are kept in {new}")


@require_GET
def download(request: HttpRequest, trip_id: str) -> HttpResponse:
    access = access_for(request, trip_id)
    return HttpResponse(
        spreadsheet.csv_of(Ledger(access.trip), access.user.locale),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, "expenses.csv") or "attachment"},
    )
