"""One form for an expense, a refund and a payment."""

import re
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils import timezone

from providers.money import Money, parse_amount
from providers.rates import CURRENCIES
from trips.access import Access
from trips.expenses.models import LONGEST_TITLE, Expense, Person
from trips.expenses.people import Roster
from trips.expenses.recording import Entry, Exchange, ledger_currency
from trips.models import public_id
from trips.planning import words
from trips.planning.budget import Category

Kind, Split = Expense.Kind, Expense.Split
FIRST_DAY, LAST_DAY = date(2000, 1, 1), date(2100, 1, 1)
_PAYER = {Kind.EXPENSE: "Paid by", Kind.REFUND: "Received by", Kind.PAYMENT: "From"}


def _figure(label: str, *, required: bool = False, **attrs: str) -> forms.CharField:
    widget = forms.TextInput({"inputmode": "decimal", "autocomplete": "off", **attrs})
    return forms.CharField(label=label, max_length=30, required=required, widget=widget)


def _decimal(text: str, places: int, what: str) -> Decimal:
    if not re.fullmatch(rf"[0-9]{{1,8}}(?:[.,][0-9]{{1,{places}}})?", text):
        raise ValueError(f"“{text}” is not {what}. Write a number, such as 2 or 1.5.")
    return Decimal(text.replace(",", "."))


class ExpenseForm(forms.Form):
    key = forms.SlugField(max_length=100, widget=forms.HiddenInput)
    into = forms.CharField(max_length=3, widget=forms.HiddenInput)
    title = forms.CharField(label="What for", max_length=LONGEST_TITLE)
    amount = _figure("Amount", required=True)
    currency = forms.CharField(
        min_length=3, max_length=3, widget=forms.TextInput({"list": "currencies", "autocomplete": "off"})
    )
    payer = forms.TypedChoiceField(coerce=int)
    taker = forms.TypedChoiceField(label="To", coerce=int)
    day = forms.DateField(widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))
    category = forms.ChoiceField(choices=[(each.value, words.label(each).capitalize()) for each in Category])
    split = forms.ChoiceField(choices=Split.choices, widget=forms.RadioSelect)
    people = forms.TypedMultipleChoiceField(
        label="For", coerce=int, error_messages={"required": "Choose at least one person."}
    )
    rate = _figure("Rate", placeholder="Today's")
    charged = _figure("Charged")

    currencies = CURRENCIES

    def __init__(
        self, access: Access, kind: str, old: Expense | None = None, data: QueryDict | None = None
    ) -> None:
        super().__init__(data, auto_id="expense-%s")
        self.kind, self.old, self.roster = Kind(kind), old, Roster(access.trip)
        self.ledger_currency = ledger_currency(access.trip)
        self.initial = {"key": public_id(), "into": self.ledger_currency}
        self.initial |= self._as_stored(old) if old else self._fresh(access)
        involved = set(self.initial["people"]) | {self.initial["payer"]}
        known = set(access.trip.people.filter(shares__isnull=False).values_list("pk", flat=True))
        known |= set(access.trip.expenses.values_list("payer", flat=True))
        self._people = [
            each for each in self.roster.people if each.pk in involved | known or each in self.roster.present
        ]
        for name in ("payer", "taker", "people"):
            field = self.fields[name]
            assert isinstance(field, forms.ChoiceField)
            field.choices = [(each.pk, each.name) for each in self._people]
        self.fields["payer"].label = _PAYER[self.kind]
        self.fields["rate"].label = f"{self.ledger_currency} for one unit"
        self.fields["charged"].label = f"Or the total in {self.ledger_currency}"
        for each in self._people:
            self.fields[f"shares_{each.pk}"] = _figure(f"{each.name}'s shares", placeholder="1")
            self.fields[f"exact_{each.pk}"] = _figure(f"{each.name}'s amount", placeholder="0")
        for name in ("title", "category", "split", "people") if self.kind is Kind.PAYMENT else ("taker",):
            del self.fields[name]

    def rows(self) -> list[tuple[Person, bool, list[forms.BoundField]]]:
        return [
            (each, each.pk in self.initial["people"], [self[f"shares_{each.pk}"], self[f"exact_{each.pk}"]])
            for each in self._people
        ]

    def clean_currency(self) -> str:
        try:
            return Money.of(0, self.cleaned_data["currency"].upper()).currency
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None

    def clean_day(self) -> date:
        day: date = self.cleaned_data["day"]
        if not FIRST_DAY <= day < LAST_DAY:
            raise forms.ValidationError("Check the year.")
        return day

    def clean(self) -> None:
        if self.errors:
            return
        said = self.cleaned_data
        self._parse("amount", lambda text: parse_amount(text, said["currency"]))
        self._parse("charged", lambda text: parse_amount(text, self.ledger_currency))
        self._parse("rate", lambda text: _decimal(text, 12, "a rate"))
        for person in said.get("people", ()):
            if said["split"] == Split.SHARES:
                self._parse(f"shares_{person}", lambda text: _decimal(text, 2, "a number of shares"))
            elif said["split"] == Split.EXACT:
                self._parse(f"exact_{person}", lambda text: parse_amount(text, said["currency"]).amount)

    def entry(self, todays_rate: Callable[[str, str], Exchange]) -> Entry:
        said = self.cleaned_data
        split = said.get("split", Split.EQUAL)
        unsaid = Decimal(0 if split == Split.EXACT else 1)
        typed = {each: said.get(f"{split}_{each}") for each in said.get("people") or [said["taker"]]}
        weights = {each: value if isinstance(value, Decimal) else unsaid for each, value in typed.items()}
        return Entry(
            kind=self.kind,
            title=" ".join(said.get("title", "").split()),
            category=said.get("category", Category.OTHER),
            day=said["day"],
            payer=said["payer"],
            money=said["amount"],
            exchange=self._exchange() or todays_rate(said["currency"], self.ledger_currency),
            split=split,
            weights={each: weight for each, weight in weights.items() if weight},
        )

    def _exchange(self) -> Exchange | None:
        said, old = self.cleaned_data, self.old
        into, rate = said["into"], said["rate"]
        if said["currency"] == into:
            return Exchange(into, Decimal(1))
        if said["charged"] and said["amount"].amount:
            return Exchange(into, said["charged"].amount / said["amount"].amount, "Entered")
        if old and rate == old.rate:  # untouched, and so no rate for another currency
            return Exchange(into, rate, old.rate_source) if old.currency == said["currency"] else None
        return None if rate == "" else Exchange(into, rate, "Entered")

    def _parse(self, name: str, parse: Callable[[str], object]) -> None:
        if text := self.cleaned_data[name]:
            try:
                self.cleaned_data[name] = parse(text)
            except ValueError as error:
                self.add_error(name, str(error))

    def _fresh(self, access: Access) -> dict[str, Any]:
        me, last = self.roster.of(access.user.pk), access.trip.expenses.order_by("created_at").last()
        return {
            "currency": last.currency if last and self.kind is not Kind.PAYMENT else self.ledger_currency,
            "payer": me.pk,
            "taker": next((each.pk for each in self.roster.present if each != me), None),
            "day": timezone.localdate(),
            "category": Category.OTHER.value,
            "split": Split.EQUAL,
            "people": [each.pk for each in self.roster.present],
        }

    def _as_stored(self, old: Expense) -> dict[str, Any]:
        weights = {share.person_id: share.weight for share in old.shares.all()}
        return {
            **{name: getattr(old, name) for name in ("title", "currency", "day", "category", "split")},
            "amount": f"{old.money.amount:f}",
            "payer": old.payer_id,
            "taker": next(iter(weights)),
            "people": list(weights),
            "rate": old.plain_rate if old.currency != old.ledger_currency else "",
            **{
                f"{old.split}_{each}": f"{Money(weight, old.currency).amount:f}"
                if old.split == Split.EXACT
                else f"{weight.normalize():f}"
                for each, weight in weights.items()
            },
        }
