"""What Claude says that a confirmation holds, and how much of it to believe."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, time
from typing import TypeVar

from pydantic import Field

from agent.storable import storable_text
from providers.money import Money, parse_amount
from providers.queries import Mode
from trips.forms import fields
from trips.forms.journeys import JourneyForm
from trips.forms.own import OwnForm, ReservationForm, StayForm, Values, currencies
from trips.planning.plan import Plan
from trips.planning.updates import Arguments

T = TypeVar("T")

MOST_FOUND = 12
_LONGEST_TEXT = 120
_NUMBER = re.compile(r"\d{1,3}(?:[ '’]\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d+)*")


class Way(Arguments):
    origin: str
    destination: str
    day: str
    departs: str
    arrival_day: str
    arrives: str
    service: str = Field(description="The flight or train numbers, such as BA 478.")

    def values(self, prefix: str = "") -> Values:
        day, arrival_day = _day(self.day), _day(self.arrival_day)
        values = {name: _line(getattr(self, name)) for name in ("origin", "destination", "service")} | {
            "day": day,
            "departs": _clock(self.departs),
            "arrival_day": None if arrival_day == day else arrival_day,
            "arrives": _clock(self.arrives),
        }
        return {prefix + name: value for name, value in values.items()}


class Booking(Arguments):
    reference: str
    price: str
    currency: str


class Journey(Booking):
    mode: Mode
    out: Way
    back: Way | None

    def values(self) -> Values:
        return {"mode": self.mode} | self.out.values() | (self.back.values("back_") if self.back else {})


class Stay(Booking):
    name: str
    check_in: str
    check_out: str

    def values(self) -> Values:
        return {"title": _line(self.name), "check_in": _day(self.check_in), "check_out": _day(self.check_out)}


class Activity(Booking):
    name: str
    is_meal: bool
    day: str
    starts: str
    ends: str

    def values(self) -> Values:
        when = {"day": _day(self.day), "starts": _clock(self.starts), "ends": _clock(self.ends)}
        return {"title": _line(self.name), "meal": self.is_meal} | when


class Found(Arguments):
    journeys: list[Journey]
    stays: list[Stay]
    activities: list[Activity]

    @property
    def bookings(self) -> list[Journey | Stay | Activity]:
        return [*self.journeys, *self.stays, *self.activities]


_FORMS: dict[type[Booking], type[OwnForm]] = {Journey: JourneyForm, Stay: StayForm, Activity: ReservationForm}


def forms_for(found: Found, text: str, plan: Plan) -> Iterator[OwnForm]:
    """A price or a reference is filled in only if the text has it, and one booking's total only once."""
    text = " ".join(text.split())
    counted: set[tuple[str, Money | None]] = set()
    for slot, booking in enumerate(found.bookings[:MOST_FOUND], start=1):
        reference, price = _reference_in(text, booking), _price_in(text, booking)
        values = booking.values() | {"reference": reference}
        if price and (reference, price) not in counted:
            values |= {"price": fields.as_typed(price), "currency": price.currency}
        if reference:
            counted.add((reference, price))
        yield _FORMS[type(booking)](plan, start=values, slot=slot)


def _reference_in(text: str, booking: Booking) -> str:
    pattern = rf"(?<![A-Z0-9]){re.escape(_line(booking.reference))}(?![A-Z0-9])"
    match = re.search(pattern, text, re.IGNORECASE)
    return match[0] if match else ""


def _price_in(text: str, booking: Booking) -> Money | None:
    currency = booking.currency.strip().upper()

    def amounts(written: str) -> list[Money | None]:
        return [_or_none(lambda each: parse_amount(each, currency), n) for n in _NUMBER.findall(written)]

    said = amounts(_line(booking.price)) if currency in currencies() else []
    return said[0] if len(said) == 1 and said[0] in amounts(text) else None


def _line(text: str) -> str:
    return " ".join(storable_text(text).split())[:_LONGEST_TEXT]


def _day(text: str) -> date | None:
    return _or_none(date.fromisoformat, text)


def _clock(text: str) -> time | None:
    return _or_none(time.fromisoformat, text.zfill(5)) if ":" in text else None


def _or_none(parse: Callable[[str], T], text: str) -> T | None:
    with suppress(ValueError):
        return parse(text)
    return None
