"""A passenger, by the rules that airlines apply through Duffel."""

import re
import unicodedata
from dataclasses import asdict
from datetime import date
from functools import cache
from typing import Any

import phonenumbers
from babel import Locale
from django import forms
from django.utils import timezone

from providers.orders import PassengerDetails, Passport

LONGEST_NAME = 20
OLDEST_YEARS = 125

_PASSPORT_FIELDS = ("passport_number", "passport_country", "passport_expires_on")
# As the machine-readable line spells them (ICAO Doc 9303).
_SPELT_OUT = dict(zip("ÆæŒœÞþßÐðĲĳ", "Ae ae Oe oe Th th ss D d Ij ij".split(), strict=True))  # noqa: SIM905
_NAME = re.compile(r"[A-Za-zÀ-ÖØ-öø-ž]+(?:[ '-]{1,2}[A-Za-zÀ-ÖØ-öø-ž]+)*'?")
_AS_IN_THE_PASSPORT = "Spell it as in the two machine-readable lines at the foot of the passport's photo page"


@cache
def _countries() -> list[tuple[str, str]]:
    names = Locale("en").territories
    countries = [(code, names[code]) for code in phonenumbers.SUPPORTED_REGIONS if code in names]
    return [("", "Choose…"), *sorted(countries, key=lambda each: unicodedata.normalize("NFD", each[1]))]


class NameField(forms.CharField):
    def clean(self, value: Any) -> str:
        name = unicodedata.normalize("NFC", " ".join(super().clean(value).replace("’", "'").split()))
        if (spelt := name.translate(str.maketrans(_SPELT_OUT))) != name and len(name) <= LONGEST_NAME:
            letter = next(letter for letter in name if letter in _SPELT_OUT)
            raise forms.ValidationError(f"Airlines don't take “{letter}”. {_AS_IN_THE_PASSPORT}: {spelt}.")
        if len(name) > LONGEST_NAME:
            raise forms.ValidationError(
                f"Airlines take {LONGEST_NAME} characters, and this has {len(name)}. Leave out middle "
                f"names, or give the first {LONGEST_NAME} characters as the passport has them."
            )
        if not _NAME.fullmatch(name):
            raise forms.ValidationError(
                f"Airlines take only Latin letters, spaces, hyphens and apostrophes. {_AS_IN_THE_PASSPORT}."
            )
        return name


def _day(label: str, *, required: bool = True) -> forms.DateField:
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    errors = {"invalid": "Give a whole date, such as 1990-04-23."}
    return forms.DateField(
        label=label, required=required, input_formats=["%Y-%m-%d"], widget=widget, error_messages=errors
    )


class PassengerForm(forms.Form):
    title = forms.ChoiceField(
        choices=[("", "Choose…"), *((title, title.title()) for title in ("mr", "ms", "mrs", "miss", "dr"))]
    )
    given_name = NameField(help_text="As in the passport.")
    family_name = NameField()
    gender = forms.ChoiceField(
        choices=[("", "Choose…"), ("f", "Female"), ("m", "Male")],
        help_text="Tickets take only these. For an X, tell the airline after booking.",
    )
    born_on = _day("Date of birth")
    email = forms.EmailField(max_length=254, help_text="Where the airline writes about changes.")
    phone = forms.CharField(max_length=40, widget=forms.TelInput, help_text="With + and the country code.")
    passport_number = forms.CharField(
        max_length=30, required=False, widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false"})
    )
    passport_country = forms.ChoiceField(label="Passport issued by", choices=_countries, required=False)
    passport_expires_on = _day("Passport expires", required=False)

    @staticmethod
    def initial_from(details: PassengerDetails) -> dict[str, Any]:
        values = asdict(details)
        passport = values.pop("passport") or {}
        return values | {f"passport_{name}": value for name, value in passport.items()}

    @property
    def details(self) -> PassengerDetails:
        values = dict(self.cleaned_data)
        passport = {name.removeprefix("passport_"): values.pop(name) for name in _PASSPORT_FIELDS}
        return PassengerDetails(**values, passport=Passport(**passport) if passport["number"] else None)

    def clean_born_on(self) -> date:
        born_on: date = self.cleaned_data["born_on"]
        if born_on > timezone.localdate():
            raise forms.ValidationError("That date is still to come.")
        if timezone.localdate().year - born_on.year > OLDEST_YEARS:
            raise forms.ValidationError("Check the year, and give all four of its digits.")
        return born_on

    def clean_phone(self) -> str:
        try:
            number = phonenumbers.parse(re.sub(r"^00", "+", self.cleaned_data["phone"]))
        except phonenumbers.NumberParseException:
            raise forms.ValidationError("Start with + and the country code, such as +1 or +44.") from None
        if phonenumbers.is_possible_number_with_reason(number) != phonenumbers.ValidationResult.IS_POSSIBLE:
            raise forms.ValidationError(f"That has too few or too many digits for +{number.country_code}.")
        return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)

    def clean_passport_number(self) -> str:
        number = re.sub(r"[\s-]", "", self.cleaned_data["passport_number"]).upper()
        if number and not re.fullmatch(r"[A-Z0-9]{5,15}", number):
            raise forms.ValidationError("A passport number has 5 to 15 letters and digits.")
        return number

    def clean_passport_expires_on(self) -> date | None:
        expires_on: date | None = self.cleaned_data["passport_expires_on"]
        if expires_on and expires_on < timezone.localdate():
            raise forms.ValidationError("This passport has expired. Give the new one, or leave it out.")
        return expires_on

    def clean(self) -> None:
        if any(self.cleaned_data.get(name) for name in _PASSPORT_FIELDS):
            for name in _PASSPORT_FIELDS:
                if name not in self.errors and not self.cleaned_data[name]:
                    self.add_error(name, "Give this too, or leave the whole passport out.")
