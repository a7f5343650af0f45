"""The traveller's own bookings, and the real prices that they have found."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from providers.queries import RatesQuery
from trips.forms.journeys import JourneyForm
from trips.forms.own import OwnForm, RealPriceForm, ReservationForm, StayForm
from trips.planning import arrangements, prices, reservations
from trips.planning.conditions import with_rates
from trips.planning.plan import Change, Item, Kind, Plan, PlanError
from trips.views.answers import Edit, changing, valid
from trips.views.clashes import refuse_to_overwrite
from trips.views.reading import Reading

FORMS = {form.action: form for form in (JourneyForm, StayForm, ReservationForm)}
SHEETS = (*FORMS, "edit", "set_price")


def form_for(item: Item) -> type[OwnForm]:
    return JourneyForm if item.is_transport else StayForm if item.kind is Kind.STAY else ReservationForm


def sheet(reading: Reading, name: str, item: Item | None) -> str:
    plan = reading.trip.plan
    if name in FORMS:
        return reading.draw("trips/own/add.html", form=FORMS[name](plan))
    if item is None:
        return reading.draw("trips/refused.html", problem="That item is no longer in the trip.")
    old = plan.ticket_of(item)
    if name == "edit":
        return reading.draw("trips/own/edit.html", form=form_for(item)(plan, old=old))
    found = prices.as_found(old[0], plan)
    return reading.draw("trips/own/price.html", form=RealPriceForm(plan, old=old), item=old[0], found=found)


@changing
def add_journey(edit: Edit, plan: Plan) -> Change:
    def add(plan: Plan, items: Sequence[Item]) -> Change:
        return arrangements.add_transport(plan, items[0], edit.searches, edit.now, *items[1:])

    return _save(edit, plan, JourneyForm, add)


@changing
def add_stay(edit: Edit, plan: Plan) -> Change:
    return _save(
        edit, plan, StayForm, lambda plan, new: reservations.add_stay(plan, new[0], edit.searches, edit.now)
    )


@changing
def add_reservation(edit: Edit, plan: Plan) -> Change:
    return _save(
        edit, plan, ReservationForm, lambda plan, new: reservations.add_activity(plan, new[0], edit.searches)
    )


@changing
def set_price(edit: Edit, plan: Plan) -> Change:
    said = valid(RealPriceForm(plan, edit.data)).cleaned_data
    refuse_to_overwrite(edit, lambda one: {"this price": [i.price for i in one.items if i.id == edit["id"]]})
    change = prices.enter_real_price(plan, edit["id"], said["price"], per_person=said["per_person"])
    return _with_rate(edit, plan, change, said["price"].currency)


@changing
def forget_price(edit: Edit, plan: Plan) -> Change:
    return prices.forget_price(plan, edit["id"])


def _save(
    edit: Edit, plan: Plan, kind: type[OwnForm], add: Callable[[Plan, Sequence[Item]], Change]
) -> Change:
    old = plan.ticket_of(plan.item(edit["id"])) if edit["id"] else []
    if old and form_for(old[0]) is not kind:
        raise PlanError("That didn't make sense. Reload the page and try again.")
    new = valid(kind(plan, edit.data, old=old, slot=edit.number("slot") or 0)).items()
    ids = {item.id for item in old}
    refuse_to_overwrite(edit, lambda one: {"this booking": [item for item in one.items if item.id in ids]})
    change = reservations.rewrite(plan, old, new, lambda rest: add(rest, new)) if old else add(plan, new)
    return _with_rate(edit, plan, change, new[0].price.currency) if new[0].price else change


def _with_rate(edit: Edit, before: Plan, change: Change, currency: str) -> Change:
    """Today's rate, for a currency that is new to the trip."""
    if currency in {before.currency, *(item.price.currency for item in before.items if item.price)}:
        return change
    return replace(
        change, plan=with_rates(change.plan, edit.searches([RatesQuery()], listed=False), renew=False)
    )
