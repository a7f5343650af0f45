"""What the traveller has arranged themselves, and the prices that they have found."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from babel.core import get_global
from babel.numbers import get_territory_currencies
from django import forms
from django.forms import BoundField

from providers.geo import Position
from providers.money import Money
from trips.forms import fields
from trips.planning import map_links, reservations
from trips.planning.plan import Item, Kind, Plan, PlanError
from trips.planning.prices import OWN, is_firm

Values = dict[str, Any]


@cache
def currencies() -> frozenset[str]:
    return frozenset(
        code
        for territory in get_global("territory_currencies")
        for code in get_territory_currencies(territory)
    )


class PricedForm(forms.Form):
    """`old` is what is being edited: one item, or both directions of a ticket."""

    action = ""  # the name of the route to which it is sent
    heading = noun = ""
    rows: tuple[tuple[str, ...], ...] = ()  # "fold" stands where the `folded` rows go
    folded: tuple[tuple[str, ...], ...] = ()
    fold_label = ""

    price = fields.amount("Price, in all")
    currency = forms.ChoiceField(label="Currency", required=False)

    def __init__(
        self,
        plan: Plan,
        data: Any = None,
        *,
        old: Sequence[Item] = (),
        start: Values | None = None,
        slot: int = 0,
    ) -> None:
        self.plan, self.old, self.slot = plan, old, slot
        initial = {"currency": plan.currency} | (self._values_of(*old) if old else self._blank())
        super().__init__(data, initial=initial | (start or {}), auto_id=f"own{slot}_%s")
        codes = sorted({*currencies(), plan.currency, initial["currency"]})
        self.fields["currency"].choices = [(code, code) for code in codes]  # type: ignore[attr-defined]

    def layout(self) -> list[list[BoundField] | None]:
        return [None if row == ("fold",) else [self[name] for name in row] for row in self.rows]

    def fold(self) -> list[list[BoundField]]:
        return [[self[name] for name in row] for row in self.folded]

    @property
    def is_unfolded(self) -> bool:
        return any(self.initial.get(name) for row in self.folded for name in row)

    def clean(self) -> Values:
        said = self.cleaned_data
        currency = said.get("currency") or self.plan.currency
        try:
            amount = fields.read_amount(said.get("price", ""), currency)
        except forms.ValidationError as error:
            self.add_error("price", f"{error.messages[0]} Choose its currency beside it.")
        else:
            said["price"] = Money(amount.amount, currency) if amount else None
        return said

    def _blank(self) -> Values:
        return {}

    def _values_of(self, item: Item, /, *rest: Item) -> Values:
        # An estimate is left out, or saving the form would turn it into the traveller's own word.
        if not (item.price and is_firm(item)):
            return {}
        return {"price": fields.as_typed(item.price), "currency": item.price.currency}


class RealPriceForm(PricedForm):
    action = "set_price"
    rows = (("price", "currency"), ("per_person",))

    price = fields.amount("Price")
    price.required = True
    per_person = fields.tick("That is for each traveller")

    def _values_of(self, item: Item, /, *rest: Item) -> Values:
        values: Values = {"currency": item.price.currency} if item.price and item.is_activity else {}
        each = next((s.price for s in self.plan.prices if s.item_id == item.id and s.party is None), None)
        values |= super()._values_of(item)
        if each and item.has_own_price:
            values |= {"price": fields.as_typed(each), "per_person": True}
        return values


class OwnForm(PricedForm):
    reference = fields.text("Booking reference")

    def items(self) -> tuple[Item, ...]:
        raise NotImplementedError

    def _values_of(self, item: Item, /, *rest: Item) -> Values:
        return super()._values_of(item) | {"reference": item.reference}

    def _as_booked(self, item: Item) -> Item:
        said = self.cleaned_data
        return replace(item, price=said["price"], receipt=OWN, reference=said["reference"])


class PlacedForm(OwnForm):
    location = forms.CharField(
        label="Where it is",
        required=False,
        max_length=map_links.LONGEST_LINK,
        widget=forms.TextInput({"placeholder": "A map link, or coordinates", "autocomplete": "off"}),
    )

    def clean_location(self) -> Position | None:
        if self.old and "location" not in self.changed_data:
            return self.old[0].position
        if not (text := self.cleaned_data["location"]):
            return None
        try:
            position = map_links.read_link(text).position
        except PlanError as error:
            raise forms.ValidationError(str(error)) from error
        if position is None:
            raise forms.ValidationError(
                "That link has a name but no position. Paste the coordinates instead."
            )
        return position

    def _placed(self, item: Item) -> Item:
        item = replace(self._as_booked(item), position=self.cleaned_data["location"])
        return replace(item, id=self.old[0].id, note=self.old[0].note) if self.old else item

    def _values_of(self, item: Item, /, *rest: Item) -> Values:
        location = f"{item.position.lat}, {item.position.lon}" if item.position else ""
        return super()._values_of(item) | {"title": item.title, "location": location}


class StayForm(PlacedForm):
    action = "add_stay"
    heading, noun = "Add your own stay", "stay"
    rows = (("title",), ("check_in", "check_out"), ("location",), ("price", "currency"), ("reference",))

    title = fields.text("Name", "Your hotel, or a friend's flat", required=True)
    check_in = fields.day("Check-in", required=True)
    check_out = fields.day("Check-out", required=True)

    def items(self) -> tuple[Item, ...]:
        said = self.cleaned_data
        return (
            self._placed(
                reservations.own_stay(self.plan, said["title"], said["check_in"], said["check_out"])
            ),
        )

    def _blank(self) -> Values:
        """The first stop that has no stay of their own."""
        taken = {stay.first_day for stay in self.plan.of_kind(Kind.STAY) if stay.is_entered}
        stop = min(self.plan.stops, key=lambda stop: stop.arrive in taken, default=None)
        return {"check_in": stop.arrive, "check_out": stop.depart} if stop else {}

    def _values_of(self, item: Item, /, *rest: Item) -> Values:
        return super()._values_of(item) | {"check_in": item.first_day, "check_out": item.last_day}


class ReservationForm(PlacedForm):
    action = "add_reservation"
    heading, noun = "Add your own ticket or table", "booking"
    rows = (
        ("title",),
        ("day",),
        ("starts", "ends"),
        ("location",),
        ("price", "currency"),
        ("reference",),
        ("meal",),
    )

    title = fields.text("Name", "A tour, a concert, a dinner…", required=True)
    day = fields.day("Day", required=True)
    starts = fields.clock("Starts at")
    ends = fields.clock("Ends at")
    meal = fields.tick("It's a meal")

    def clean(self) -> Values:
        said = super().clean()
        if said.get("ends") and said.get("starts") in (None, said["ends"]):
            self.add_error("starts", "Give a time before it ends.")
        return said

    def items(self) -> tuple[Item, ...]:
        said = self.cleaned_data
        kind = Kind.MEAL if said["meal"] else Kind.VISIT
        when = said["day"], said["starts"], said["ends"]
        return (self._placed(reservations.own_activity(self.plan, kind, said["title"], *when)),)

    def _blank(self) -> Values:
        return {"day": self.plan.stops[0].arrive} if self.plan.stops else {}

    def _values_of(self, item: Item, /, *rest: Item) -> Values:
        return super()._values_of(item) | {
            "day": item.first_day,
            "starts": item.starts_at and item.starts_at.time(),
            "ends": item.ends_at and item.ends_at.time(),
            "meal": item.kind is Kind.MEAL,
        }
