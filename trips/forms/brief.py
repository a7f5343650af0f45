"""The brief as a form. Only what the traveller changed becomes part of the update."""

from dataclasses import fields as fields_of
from typing import Any

from django import forms
from django.forms.boundfield import BoundField
from pydantic import ValidationError

from providers.money import Money
from providers.offers import Diet, RoomType
from providers.queries import Amenity, Cabin, Interest, Mode
from providers.rates import CURRENCIES
from trips.forms import fields
from trips.planning.brief import (
    MAX_DAYS,
    MAX_STOPS,
    MAX_TRAVELLERS,
    Comfort,
    Destination,
    Need,
    Pace,
    Requirements,
)
from trips.planning.plan import Allowance, Plan
from trips.planning.requirements import describe
from trips.planning.settle import daily_allowance
from trips.planning.updates import BriefUpdate

SPARE_ROWS = 4
_NEEDS = [
    (Need.SEARCH, "Find it for me"),
    (Need.ARRANGED, "Already arranged"),
    (Need.NOT_NEEDED, "Not needed"),
]
_REQUIREMENTS = tuple(field.name for field in fields_of(Requirements))
_AS_THEY_ARE = ("keep_order", "one_way", "start", "end", "nights", "rooms", "transport", "lodging")
_OF_A_PLACE = ("place", "nights", "present_on", "arrive_by", "stop_count")


class UpdateForm(forms.Form):
    """Starts from a plan. Once valid, it has the `update` that it states."""

    update: BriefUpdate

    def __init__(self, plan: Plan, data: Any = None) -> None:
        super().__init__(data, label_suffix="")
        self.plan = plan

    def stated(self) -> dict[str, Any]:
        raise NotImplementedError

    def replaced_in(self, plan: Plan) -> dict[str, object]:
        """What that plan has for the fields that were changed, by their labels."""
        initial = type(self)(plan).initial
        return {f"“{self[name].label}”": initial.get(name) for name in self.changed_data}

    def clean(self) -> None:
        if self.errors:
            return
        try:
            self.update = BriefUpdate.model_validate(self.stated())
        except ValidationError as error:
            for mistake in error.errors():
                name = next((str(part) for part in mistake["loc"] if part in self.fields), None)
                self.add_error(name, f"{mistake['msg']}.")

    def _amount(self, name: str, currency: str) -> Any:
        try:
            return fields.read_amount(self.cleaned_data[name], currency)
        except forms.ValidationError as error:
            self.add_error(name, error)
            return None

    def _currency_of(self, money: Money | None) -> str:
        return money.currency if money else self.plan.currency


class BriefForm(UpdateForm):
    origin = fields.text("Leaving from", "Your town or airport")
    keep_order = fields.tick("Visit them in this order")
    one_way = fields.tick("One way: no journey home")
    start = fields.day("Leave home on")
    end = fields.day("Come back on")
    nights = fields.number("Or nights away", MAX_DAYS - 1)
    adults = fields.number("Adults", MAX_TRAVELLERS)
    ages = fields.Ages()
    rooms = fields.number("Rooms", MAX_TRAVELLERS, "As needed")
    budget = fields.amount("Budget for everyone", "No limit")
    currency = forms.ChoiceField(label="Currency", required=False)
    comfort = fields.Slider("Comfort", Comfort)
    pace = fields.Slider("Pace", Pace)
    interests = fields.some_of("Interests", Interest)
    transport = forms.ChoiceField(label="Travel there and back", required=False, choices=_NEEDS)
    lodging = forms.ChoiceField(label="Somewhere to stay", required=False, choices=_NEEDS)

    nonstop = fields.tick("Nonstop flights only")
    no_overnight_flights = fields.tick("No overnight flights")
    no_flying = fields.tick("No flying")
    no_driving = fields.tick("No driving")
    earliest_departure = fields.clock("Leave no earlier than")
    latest_departure = fields.clock("Leave by")
    latest_arrival = fields.clock("Arrive by")
    cabin = fields.one_of("Cabin", Cabin)
    mode = fields.one_of("Travel by", Mode)
    nightly_ceiling = fields.amount("Most for a night", "No limit")
    min_stars = fields.number("Fewest stars", 5, "Any")
    room_types = fields.some_of("Kinds of room", RoomType)
    amenities = fields.some_of("Must have", Amenity)
    pets = fields.tick("Pets allowed")
    children = fields.tick("Children welcome")
    step_free = fields.tick("Step-free access")
    diets = fields.some_of("Diets", Diet)
    cuisines = fields.Lines("Cuisines", "Catalan")
    must_see = fields.Lines("Must see", "A sight's name")
    avoid = fields.Lines("Avoid", "A name, or a kind such as museums")
    day_start = fields.clock("Days start at")
    day_end = fields.clock("Days end by")

    def __init__(self, plan: Plan, data: Any = None) -> None:
        super().__init__(plan, data)
        brief = plan.brief
        self.initial = {
            **{name: getattr(brief, name) for name in _AS_THEY_ARE},
            **{name: getattr(brief.requirements, name) for name in _REQUIREMENTS},
            **{
                name: "\n".join(getattr(brief.requirements, name))
                for name in ("cuisines", "must_see", "avoid")
            },
            "origin": brief.origin.full_name if brief.origin else "",
            "adults": brief.party.adults,
            "ages": ", ".join("?" if age is None else str(age) for age in brief.party.children),
            "budget": fields.as_typed(brief.budget),
            "currency": plan.currency,
            "comfort": list(Comfort).index(brief.comfort),
            "pace": list(Pace).index(brief.pace),
            "interests": brief.interests,
            "nightly_ceiling": fields.as_typed(brief.requirements.nightly_ceiling),
        }
        currencies = [(code, code) for code in sorted({*CURRENCIES, plan.currency})]
        self.fields["currency"].choices = currencies  # type: ignore[attr-defined]
        ceiling = self._currency_of(brief.requirements.nightly_ceiling)
        self.fields["nightly_ceiling"].label = f"Most for a night, all rooms ({ceiling})"
        self._wanted = [*brief.destinations, *[None] * SPARE_ROWS][:MAX_STOPS]
        for row, wanted in enumerate(self._wanted):
            self._add_place(row, wanted)

    @property
    def required_labels(self) -> list[str]:
        return list(describe(self.plan.brief.requirements).values())

    @property
    def places(self) -> list[dict[str, BoundField]]:
        return self._rows()[: len(self.plan.brief.destinations) or 1]

    @property
    def spare_places(self) -> list[dict[str, BoundField]]:
        return self._rows()[len(self.places) :]

    def stated(self) -> dict[str, Any]:
        changed = {name: self.cleaned_data[name] for name in self.changed_data}
        said = {name: None if value == "" else value for name, value in changed.items()}
        plain = (*_AS_THEY_ARE, "origin", "adults", "comfort", "pace", "interests")
        update = {name: said[name] for name in plain if name in said}
        if "ages" in said:
            update["children"] = said["ages"]
        if "budget" in said or ("currency" in said and self.cleaned_data["budget"]):
            update["budget"] = self._amount("budget", self.cleaned_data["currency"] or self.plan.currency)
        elif said.get("currency"):
            update["currency"] = said["currency"]
        if "nightly_ceiling" in said:
            currency = self._currency_of(self.plan.brief.requirements.nightly_ceiling)
            said["nightly_ceiling"] = self._amount("nightly_ceiling", currency)
        if required := {name: said[name] for name in _REQUIREMENTS if name in said}:
            update["requirements"] = required
        if any(field.name in said for row in self._rows() for field in row.values()):
            places = (self._destination(row, wanted) for row, wanted in enumerate(self._wanted))
            update["destinations"] = [place for place in places if place["place"]]
        return update

    def replaced_in(self, plan: Plan) -> dict[str, object]:
        if "destinations" not in self.update.model_fields_set:
            return super().replaced_in(plan)
        # A change to one of them states them all.
        of_places = {f"“{field.label}”" for row in self._rows() for field in row.values()}
        rest = {name: value for name, value in super().replaced_in(plan).items() if name not in of_places}
        return rest | {"the places": plan.brief.destinations}

    def _rows(self) -> list[dict[str, BoundField]]:
        return [
            {part: self[f"{part}_{row}"] for part in _OF_A_PLACE if f"{part}_{row}" in self.fields}
            for row in range(len(self._wanted))
        ]

    def _add_place(self, row: int, wanted: Destination | None) -> None:
        self.fields[f"place_{row}"] = fields.text(
            f"Place {row + 1}" if row else "Going to", "A town, region or country"
        )
        self.fields[f"nights_{row}"] = fields.number("Nights there", MAX_DAYS - 1, "Any")
        if wanted is None:
            return
        others = ", ".join(f"{day.day} {day:%B}" for day in wanted.present_on[1:])
        self.fields[f"present_on_{row}"] = fields.day("Be there on", help_text=others and f"And {others}.")
        self.fields[f"arrive_by_{row}"] = fields.one_of("Get there by", Mode)
        if not wanted.place.is_base:
            self.fields[f"stop_count_{row}"] = fields.number("Towns to visit", MAX_STOPS, "Any")
        self.initial = {
            **self.initial,
            f"place_{row}": wanted.place.full_name,
            f"nights_{row}": wanted.nights,
            f"present_on_{row}": next(iter(wanted.present_on), None),
            f"arrive_by_{row}": wanted.arrive_by,
            f"stop_count_{row}": wanted.stop_count,
        }

    def _destination(self, row: int, wanted: Destination | None) -> dict[str, Any]:
        place = {part: self.cleaned_data.get(f"{part}_{row}") or None for part in _OF_A_PLACE}
        if wanted and f"present_on_{row}" not in self.changed_data:
            return place | {"present_on": list(wanted.present_on)}
        return place | {"present_on": [place["present_on"]] if place["present_on"] else []}


class AllowancesForm(UpdateForm):
    food_per_day = fields.amount("Food")
    local_transport_per_day = fields.amount("Local transport")

    def __init__(self, plan: Plan, data: Any = None) -> None:
        super().__init__(plan, data)
        self._daily = {f"{allowance}_per_day": daily_allowance(plan, allowance) for allowance in Allowance}
        self.initial = {name: fields.as_typed(daily) for name, daily in self._daily.items()}
        for name, daily in self._daily.items():
            self.fields[name].label = f"{self.fields[name].label} ({daily.currency})"

    def stated(self) -> dict[str, Any]:
        return {name: self._amount(name, self._daily[name].currency) for name in self.changed_data}
