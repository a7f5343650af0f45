from typing import Any

from django import forms

from trips.memory.facts import CHOICES, LONGEST_TASTE, Kind, Trait, trait
from trips.planning.plan import PlanError

_HELP = {
    Kind.HOME: "A town, or an airport such as Gatwick or LGW. It is also your account's home city.",
    Kind.LIKE: "One thing, such as architecture or hiking.",
    Kind.DISLIKE: "One thing to leave out of your days, such as museums.",
}


class FactForm(forms.Form):
    """Once valid, it has the `trait` that it states."""

    trait: Trait

    def __init__(self, kind: Kind, data: Any = None, current: Trait | None = None) -> None:
        initial = {"value": current.airport or current.value} if current else {}
        super().__init__(data, initial=initial, label_suffix="")
        self.kind = kind
        if kind in CHOICES:
            self.fields["value"] = forms.ChoiceField(label=kind.label, choices=list(CHOICES[kind].items()))
        else:
            longest = 200 if kind is Kind.HOME else LONGEST_TASTE
            self.fields["value"] = forms.CharField(
                label=kind.label, max_length=longest, help_text=_HELP[kind]
            )

    def clean_value(self) -> str:
        try:
            self.trait = trait(self.kind, self.cleaned_data["value"])
        except PlanError as error:
            raise forms.ValidationError(str(error)) from None
        return self.trait.value
