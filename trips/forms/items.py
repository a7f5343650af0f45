"""Small forms, each about one item."""

from datetime import date
from typing import Any

from django import forms

from trips.forms import fields
from trips.planning import words
from trips.planning.plan import Plan, days_between


class OnADay(forms.Form):
    day = forms.TypedChoiceField(label="Day", required=False, coerce=date.fromisoformat, empty_value=None)
    time = fields.clock("Time", help_text="Leave it empty for any free time. Setting one pins it there.")

    def __init__(self, plan: Plan, data: Any = None, **options: Any) -> None:
        super().__init__(data, **options)
        days = days_between(plan.stops[0].arrive, plan.stops[-1].depart) if plan.stops else ()
        self.fields["day"].choices = [  # type: ignore[attr-defined]
            ("", "Wherever it fits"),
            *((day.isoformat(), _day_at_stop(plan, day)) for day in days),
        ]


class ActivityForm(OnADay):
    title = fields.text("Name", "A sight, a restaurant, a cooking class…", required=True)
    meal = fields.tick("It's a meal")
    field_order = ["title", "day", "time", "meal"]


class DepartureForm(forms.Form):
    departs = fields.clock("Leaves at", required=True, help_text="Local time, from the timetable.")
    arrives = fields.clock("Arrives at", help_text="Leave it empty to use the estimated length.")


def _day_at_stop(plan: Plan, day: date) -> str:
    stop = plan.stop_on(day) if len(plan.stops) > 1 else None
    return words.day(day) + (f" · {stop.place.name}" if stop else "")
