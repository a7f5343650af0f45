"""What the traveller has arranged themselves, and the prices that they have found."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import cache
from typing import Any

from babel.core import get_global
from babel.numbers import get_territory_currencies
from django import forms
from django.forms import BoundField

from providers.geo import Position
from providers.money import Money
from providers.places import Place
from providers.queries import Mode
from trips.forms import fields
from trips.planning import arrangements, reservations
from trips.planning.items import endpoint
from trips.planning.plan import Endpoint, Item, Kind, Plan, PlanError
from trips.planning.prices import OWN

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
        if item.price is None or item.receipt.estimated or item.receipt.synthetic:
            return {}
        return {"price": fields.as_typed(item.price), "currency": item.price.currency}


class RealPriceForm(PricedForm):
    action = "set_price"
    rows = (("price", "currency"), ("per_person",))

    price = fields.amount("Price")
    price.required = True
    per_person = fields.tick("That is for each traveller")

    def _values_of(self, item: Item, /, *rest: Item) -> Values:
        values = {"currency": item.price.currency} if item.price and item.is_activity else {}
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


class JourneyForm(OwnForm):
    action = "add_journey"
    heading, noun = "Add your own flight or train", "journey"
    rows = (
        ("mode", "service"),
        ("origin", "destination"),
        ("day", "departs"),
        ("arrival_day", "arrives"),
        ("fold",),
        ("price", "currency"),
        ("reference",),
    )
    fold_label = "The way back, on the same ticket"
    folded = (
        ("back_day", "back_departs"),
        ("back_arrival_day", "back_arrives"),
        ("back_origin", "back_destination"),
        ("back_service",),
    )

    mode = forms.TypedChoiceField(label="By", choices=fields.labelled(Mode), coerce=Mode)
    service = fields.text("Number", "Such as BA 478")
    origin = fields.text("From", "Airport or town", required=True)
    destination = fields.text("To", "Airport or town", required=True)
    day = fields.day("Day", required=True)
    departs = fields.clock("Leaves at")
    arrival_day = fields.day("Arrival day", help_text="Optional.")
    arrives = fields.clock("Arrives at", help_text="Times are local.")
    back_day = fields.day("Day back")
    back_departs = fields.clock("Return leaves")
    back_arrival_day = fields.day("Return's arrival day")
    back_arrives = fields.clock("Return arrives")
    back_origin = fields.text("Back from", "Where you arrived")
    back_destination = fields.text("Back to", "Where you left")
    back_service = fields.text("Return's number")

    def clean(self) -> Values:
        said = super().clean()
        if any(said.get(name) for row in self.folded for name in row) and not said.get("back_day"):
            self.add_error("back_day", "Give the day of the way back, or empty its other fields.")
        return said

    def items(self) -> tuple[Item, ...]:
        said = self.cleaned_data
        out = self._as_booked(self._journey("", said["origin"], said["destination"]))
        if not said["back_day"]:
            return (out,)
        ends = said["back_origin"] or said["destination"], said["back_destination"] or said["origin"]
        return arrangements.return_ticket(out, self._journey("back_", *ends))

    def _journey(self, way: str, origin: str, destination: str) -> Item:
        said = self.cleaned_data
        when = (said[way + name] for name in ("day", "departs", "arrives", "arrival_day"))
        journey = arrangements.own_transport(said["mode"], self._end(origin), self._end(destination), *when)
        note = next((old.note for old in self.old if old.id == journey.id), "")
        return replace(journey, service=said[way + "service"], note=note)

    def _end(self, name: str) -> str | Endpoint:
        """A bare name means the place of that name that the trip already has."""
        mode, plan = self.cleaned_data["mode"], self.plan
        known = [end for old in self.old if old.mode is mode for end in (old.origin, old.destination)]
        if mode is not Mode.FLIGHT:
            places = [plan.brief.origin, *(stop.place for stop in plan.stops)]
            known += [endpoint(place) for place in places if isinstance(place, Place)]
        return next(
            (end for end in known if end and end.zone and end.name.casefold() == name.casefold()), name
        )

    def _blank(self) -> Values:
        return {"day": self.plan.brief.start}

    def _values_of(self, item: Item, /, *rest: Item) -> Values:
        values = super()._values_of(item) | {"mode": item.mode} | _way(item)
        for back in rest[:1]:
            way = _way(back)
            for end, same in (("origin", "destination"), ("destination", "origin")):
                if way[end] == values[same]:
                    del way[end]  # so that it follows a change to the way out
            values |= {f"back_{name}": value for name, value in way.items()}
        return values


class PlacedForm(OwnForm):
    def _placed(self, item: Item) -> Item:
        item = replace(self._as_booked(item), position=self._position())
        return replace(item, id=self.old[0].id, note=self.old[0].note) if self.old else item

    def _position(self) -> Position | None:
        return self.old[0].position if self.old else None

    def _values_of(self, item: Item, /, *rest: Item) -> Values:
        return super()._values_of(item) | {"title": item.title}


class StayForm(PlacedForm):
    action = "add_stay"
    heading, noun = "Add your own stay", "stay"
    rows = (("title",), ("check_in", "check_out"), ("price", "currency"), ("reference",))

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
    rows = (("title",), ("day",), ("starts", "ends"), ("price", "currency"), ("reference",), ("meal",))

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


def form_for(item: Item) -> type[OwnForm]:
    return JourneyForm if item.is_transport else StayForm if item.kind is Kind.STAY else ReservationForm


def _way(leg: Item) -> Values:
    return {
        "origin": leg.origin and leg.origin.name,
        "destination": leg.destination and leg.destination.name,
        "service": leg.service,
        "day": leg.first_day,
        "departs": leg.starts_at and leg.starts_at.time(),
        "arrives": leg.ends_at and leg.ends_at.time(),
        "arrival_day": _stated_arrival(leg),
    }


def _stated_arrival(leg: Item) -> date | None:
    """Left out where the times imply it, so that changing the day of leaving is enough."""
    if not (leg.mode and leg.origin and leg.destination and leg.first_day):
        return leg.last_day
    clocks = (at.time() if at else None for at in (leg.starts_at, leg.ends_at))
    departs, arrives = clocks
    try:
        implied = arrangements.own_transport(
            leg.mode, leg.origin, leg.destination, leg.first_day, departs, arrives, None
        )
    except PlanError:
        return leg.last_day
    return None if implied.last_day == leg.last_day else leg.last_day
