from typing import Any

from django import forms

from providers.money import Money, parse_amount
from trips.alerts.comparing import WORTH_TELLING


class WatchForm(forms.Form):
    target = forms.CharField(
        required=False,
        max_length=40,
        help_text=f"For everyone, in all. Leave it empty to hear of any drop of {WORTH_TELLING}% or more.",
        widget=forms.TextInput(attrs={"inputmode": "decimal", "autocomplete": "off"}),
    )
    by_email = forms.BooleanField(required=False, label="Email me too", template_name="forms/tick.html")

    def __init__(self, currency: str, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.auto_id = "watch_%s"
        self.currency = currency
        self.fields["target"].label = f"Target price in {currency}"

    def clean_target(self) -> Money | None:
        typed = self.cleaned_data["target"]
        try:
            return parse_amount(typed, self.currency) if typed else None
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None
