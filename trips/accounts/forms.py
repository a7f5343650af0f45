import unicodedata
from typing import Any

from babel.numbers import get_currency_name
from django import forms

from providers import atlas
from providers.places import PlaceKind
from providers.rates import CURRENCIES
from trips.accounts import locales

_JOINERS = "\u200c\u200d"  # part of the spelling in Persian and in Indian scripts


def _currencies() -> list[tuple[str, str]]:
    return [(code, f"{code} · {get_currency_name(code, locale='en')}") for code in CURRENCIES]


class NameField(forms.CharField):
    """On one line, with nothing that could turn the text around it."""

    default_error_messages = {"required": "Give the name that your companions will see."}

    def __init__(self, **options: Any) -> None:
        widget = forms.TextInput({"autocomplete": "given-name"})
        super().__init__(label="Your name", max_length=60, widget=widget, **options)

    def to_python(self, value: Any) -> str:
        line = " ".join(str(value or "").split())
        name = "".join(c for c in line if unicodedata.category(c) not in ("Cc", "Cf") or c in _JOINERS)
        return name.strip() if name.strip(f" {_JOINERS}") else ""


class PreferencesForm(forms.Form):
    name = NameField(
        required=False,
        help_text="What companions see on a shared trip. With none, they see your email address up to the @.",
    )
    home_city = forms.CharField(
        max_length=200, required=False, help_text="Trips start here unless you say otherwise."
    )
    currency = forms.ChoiceField(choices=_currencies, help_text="For trips whose budget names no currency.")
    locale = forms.ChoiceField(label="Dates and numbers", choices=locales.choices)

    def clean_home_city(self) -> str:
        text: str = self.cleaned_data["home_city"]
        if not text or text == self.initial.get("home_city"):
            return text
        if match := atlas.find(text):
            if match.place.kind in (PlaceKind.COUNTRY, PlaceKind.REGION):
                raise forms.ValidationError(f"Name a town in {match.place.name}.")
            return match.place.full_name
        near = " or ".join(place.full_name for place in atlas.suggest(text)[:3])
        advice = f"Did you mean {near}?" if near else "Try the nearest larger town."
        raise forms.ValidationError(f"Voyager doesn't know “{text}”. {advice}")
