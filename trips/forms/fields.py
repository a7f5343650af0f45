"""Fields for dates, times, lists, sliders and amounts, as people type them."""

import re
from collections.abc import Iterable
from enum import StrEnum
from typing import Any

from babel.numbers import get_currency_symbol
from django import forms

from providers.money import Money, parse_amount
from trips.planning import words
from trips.planning.updates import Amount


def labelled(values: Iterable[str]) -> list[tuple[str, str]]:
    return [(str(value), words.label(value).capitalize()) for value in values]


def day(label: str, *, required: bool = False, help_text: str = "") -> forms.DateField:
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
    return forms.DateField(
        label=label, required=required, help_text=help_text, widget=widget, input_formats=["%Y-%m-%d"]
    )


def clock(label: str, *, required: bool = False, help_text: str = "") -> forms.TimeField:
    widget = forms.TimeInput({"type": "time"}, "%H:%M")
    return forms.TimeField(label=label, required=required, help_text=help_text, widget=widget)


def text(label: str, placeholder: str = "", *, required: bool = False, longest: int = 120) -> forms.CharField:
    widget = forms.TextInput({"placeholder": placeholder, "autocomplete": "off"})
    return forms.CharField(label=label, required=required, max_length=longest, widget=widget)


def number(label: str, most: int, placeholder: str = "") -> forms.IntegerField:
    widget = forms.NumberInput({"placeholder": placeholder})
    return forms.IntegerField(label=label, required=False, min_value=1, max_value=most, widget=widget)


def tick(label: str) -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False, template_name="forms/tick.html")


def one_of(label: str, values: Iterable[str]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, required=False, choices=[("", "Any"), *labelled(values)])


def some_of(label: str, values: Iterable[str]) -> forms.MultipleChoiceField:
    field = forms.MultipleChoiceField(
        label=label, required=False, choices=labelled(values), widget=forms.CheckboxSelectMultiple
    )
    field.template_name = "forms/chips.html"  # type: ignore[attr-defined]
    return field


class Slider(forms.IntegerField):
    """One of an enum's values, by its position."""

    def __init__(self, label: str, steps: type[StrEnum]) -> None:
        self.steps = list(steps)
        super().__init__(
            label=label,
            required=False,
            min_value=0,
            max_value=len(self.steps) - 1,
            widget=forms.NumberInput({"type": "range"}),
        )
        self.template_name = "forms/slider.html"

    def clean(self, value: Any) -> Any:
        position = super().clean(value)
        return None if position is None else self.steps[position]


class Lines(forms.CharField):
    def __init__(self, label: str, placeholder: str) -> None:
        widget = forms.Textarea({"rows": 2, "placeholder": placeholder})
        super().__init__(label=label, required=False, max_length=3000, widget=widget, help_text="One a line.")

    def clean(self, value: Any) -> list[str]:
        return _lines(super().clean(value))

    def has_changed(self, initial: Any, data: Any) -> bool:
        return _lines(initial or "") != _lines(data or "")


class Ages(forms.CharField):
    def __init__(self) -> None:
        widget = forms.TextInput({"placeholder": "Such as 7, 10", "autocomplete": "off"})
        super().__init__(label="Children's ages", required=False, max_length=100, widget=widget)

    def clean(self, value: Any) -> list[int | None]:
        ages = re.findall(r"[^\s,;&]+", super().clean(value).replace("and", " "))
        if not all(re.fullmatch(r"\?|1[0-7]|0?[0-9]", age) for age in ages):
            raise forms.ValidationError("Give each child's age, from 0 to 17, or ? where you don't know it.")
        return [None if age == "?" else int(age) for age in ages]


def amount(label: str, placeholder: str = "") -> forms.CharField:
    widget = forms.TextInput({"inputmode": "decimal", "placeholder": placeholder, "autocomplete": "off"})
    return forms.CharField(label=label, required=False, max_length=40, widget=widget)


def as_typed(money: Money | None) -> str:
    return f"{money.amount.normalize():f}" if money else ""


def read_amount(typed: str, currency: str) -> Amount | None:
    """The currency's own sign or code may come with the number; another's is refused."""
    if not typed:
        return None
    for sign in (currency, get_currency_symbol(currency, "en_US")):
        typed = typed.removeprefix(sign).removesuffix(sign)
    try:
        return Amount(amount=parse_amount(typed, currency).amount, currency=currency)
    except ValueError as error:
        raise forms.ValidationError(str(error)) from error


def _lines(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]
