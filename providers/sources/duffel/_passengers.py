"""Puts passengers in an offer's places. A refusal says which one by position, and never by a detail."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from django.views.decorators.debug import sensitive_variables

from providers.offers import FlightOffer
from providers.orders import OrderRefused, PassengerDetails
from providers.sources.inventory import Json

ADULT_AGE = 18
SEATED_AGE = 2
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_NAME = re.compile(r"(?!.*[ÆæĲĳŒœÞð×÷])[A-Za-zÀ-ž' -]{1,20}")


@dataclass(frozen=True)
class Slot:
    """One traveller, as the offer was priced."""

    id: str
    age: int | None  # None for an adult
    on_lap: bool


def read_slots(entry: Json) -> tuple[Slot, ...]:
    slots = []
    for passenger in entry["passengers"]:
        kind, age = passenger.get("type"), passenger.get("age")
        if kind != "adult" and not isinstance(age, int):
            raise ValueError("A child needs an age.")
        # An airline may price a teenager as an adult, but the date of birth must still fit the search.
        age = age if isinstance(age, int) and age < ADULT_AGE else None
        on_lap = kind == "infant_without_seat" or (not kind and age is not None and age < SEATED_AGE)
        slots.append(Slot(str(passenger["id"]), age, on_lap))
    return tuple(slots)


@sensitive_variables()
def seat(
    offer: FlightOffer, slots: Sequence[Slot], passengers: Sequence[PassengerDetails], *, passports: bool
) -> list[Json]:
    if len(passengers) != len(slots):
        wanted = "1 passenger" if len(slots) == 1 else f"{len(slots)} passengers"
        raise OrderRefused(f"This fare is for {wanted}, not {len(passengers)}.")
    if len({(each.name.casefold(), each.born_on) for each in passengers}) < len(passengers):
        raise OrderRefused("The same passenger is given twice.")
    last, free = offer.journeys[-1], list(slots)
    laps = [slot.id for slot in slots if slot.on_lap]
    seated = []
    for ordinal, passenger in zip(_ORDINALS[: len(slots)], passengers, strict=True):
        age = _age(passenger.born_on, last.departs.date())
        slot = next((slot for slot in free if slot.age == (age if age < ADULT_AGE else None)), None)
        if not slot:
            raise OrderRefused(
                f"The {ordinal} passenger's age on the day of the last flight doesn't fit this fare, "
                f"which is for {_party(slots)}. Check the date of birth, or correct the trip's travellers "
                "and search again."
            )
        free.remove(slot)
        entry = {"id": slot.id, **_details(passenger, ordinal)}
        if passports:
            entry["identity_documents"] = [_passport(passenger, ordinal, last.arrives.date())]
        if slot.age is None and laps:
            entry["infant_passenger_id"] = laps.pop(0)
        seated.append(entry)
    if laps:
        raise OrderRefused("Each baby on a lap needs an adult of their own.")
    return seated


def _age(born_on: date, day: date) -> int:
    return day.year - born_on.year - ((day.month, day.day) < (born_on.month, born_on.day))


def _party(slots: Sequence[Slot]) -> str:
    adults = sum(slot.age is None for slot in slots)
    children = [f"a child aged {slot.age}" for slot in slots if slot.age is not None]
    return " and ".join(["1 adult" if adults == 1 else f"{adults} adults", *children])


def _details(passenger: PassengerDetails, ordinal: str) -> Json:
    given, family = (
        unicodedata.normalize("NFC", name).replace("’", "'").strip()
        for name in (passenger.given_name, passenger.family_name)
    )
    if not (_NAME.fullmatch(given) and _NAME.fullmatch(family)):
        raise OrderRefused(
            f"Airlines can't take the {ordinal} passenger's name as it is written. Use up to 20 Latin "
            "letters for each name, as in the two lines at the foot of the passport."
        )
    return {
        "title": passenger.title,
        "gender": passenger.gender,
        "given_name": given,
        "family_name": family,
        "born_on": str(passenger.born_on),
        "email": passenger.email,
        "phone_number": passenger.phone,
    }


def _passport(passenger: PassengerDetails, ordinal: str, last_day: date) -> Json:
    if not (passport := passenger.passport):
        raise OrderRefused(f"This airline needs passports. Add one for the {ordinal} passenger.")
    if passport.expires_on < last_day:
        raise OrderRefused(f"The {ordinal} passenger's passport expires before the last flight lands.")
    return {
        "type": "passport",
        "unique_identifier": passport.number,
        "issuing_country_code": passport.country,
        "expires_on": str(passport.expires_on),
    }
