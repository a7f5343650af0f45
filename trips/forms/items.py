"""Small forms, each about one item."""

from datetime import date
from typing import Any

from django import forms

from trips.forms import fields
from trips.planning import words
from trips.planning.edits import MAX_TITLE
from trips.planning.map_links import LONGEST_LINK, Marked, is_link, read_link
from trips.planning.plan import Plan, PlanError, days_between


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
    title = fields.text("Name", "A sight, a restaurant, a cooking class…", longest=LONGEST_LINK)
    link = fields.text("Map link or coordinates", "Optional", longest=LONGEST_LINK)
    meal = fields.tick("It's a meal")
    idea = fields.tick("Only an idea, on no day yet")
    field_order = ["title", "link", "day", "time", "meal", "idea"]

    @property
    def marked(self) -> Marked:
        """A link works in either box."""
        title, link = self.cleaned_data["title"], self.cleaned_data["link"]
        if not link and is_link(title):
            title, link = "", title
        if len(title) > MAX_TITLE:
            raise PlanError(f"A name can have up to {MAX_TITLE} characters.")
        read = read_link(link) if link else Marked()
        if not (title or read.name):
            raise PlanError("Give this spot a name." if link else "Give a name, or paste a map link.")
        return Marked(title or read.name[:MAX_TITLE], read.position)


class DepartureForm(forms.Form):
    departs = fields.clock("Leaves at", required=True, help_text="Local time, from the timetable.")
    arrives = fields.clock("Arrives at", help_text="Leave it empty to use the estimated length.")


def _day_at_stop(plan: Plan, day: date) -> str:
    stop = plan.stop_on(day) if len(plan.stops) > 1 else None
    return words.day(day) + (f" · {stop.place.name}" if stop else "")
