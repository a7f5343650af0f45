"""Searching on other dates or from other airports, without changing the trip."""

import re
from datetime import date
from typing import Any

from django import forms
from django.utils import timezone

from providers import atlas
from providers.queries import FlightLeg, FlightQuery, StayQuery
from trips.forms import fields
from trips.planning.brief import MAX_DAYS
from trips.planning.briefing import find_place
from trips.planning.dating import MAX_YEARS_AHEAD
from trips.planning.legs import flight_query
from trips.planning.needs import query_for_nights
from trips.planning.plan import Plan, PlanError

MAX_AIRPORTS = 6


class _OtherSearch(forms.Form):
    """Its party, cabin and filters are the trip's."""

    def __init__(self, plan: Plan, data: Any = None, *, like: FlightQuery | StayQuery | None = None) -> None:
        super().__init__(data, auto_id="compare_%s")
        self.plan, self.like = plan, like

    def clean(self) -> None:
        first, last = self.cleaned_data.get("first"), self.cleaned_data.get("last")
        today = timezone.now().date()
        if first and first < today:
            self.add_error("first", "That day has passed.")
        elif first and first.year > today.year + MAX_YEARS_AHEAD:
            self.add_error("first", f"Voyager plans up to {MAX_YEARS_AHEAD} years ahead.")
        elif first and last and last < first:
            self.add_error("last", "That is before the first day.")
        elif first and last and (last - first).days >= MAX_DAYS:
            self.add_error("last", f"A trip lasts at most {MAX_DAYS} days.")


class OtherFlightsForm(_OtherSearch):
    origins = fields.text("From", "Airport codes, or a town", required=True)
    destinations = fields.text("To", "Airport codes, or a town", required=True)
    first = fields.day("Out", required=True)
    last = fields.day("Back (optional)")

    def __init__(self, plan: Plan, data: Any = None, *, like: FlightQuery | StayQuery | None = None) -> None:
        super().__init__(plan, data, like=like)
        if isinstance(like, FlightQuery):
            out, *back = like.legs
            self.initial = {
                "origins": ", ".join(out.origins),
                "destinations": ", ".join(out.destinations),
                "first": out.day,
                "last": back[0].day if back else None,
            }

    def clean_origins(self) -> tuple[str, ...]:
        return self._airports(self.cleaned_data["origins"])

    def clean_destinations(self) -> tuple[str, ...]:
        codes = self._airports(self.cleaned_data["destinations"])
        if set(codes) & set(self.cleaned_data.get("origins", ())):
            raise forms.ValidationError("That is where the flight leaves from.")
        return codes

    @property
    def query(self) -> FlightQuery:
        said, trips = self.cleaned_data, flight_query(self.plan, ())
        out = FlightLeg(said["origins"], said["destinations"], said["first"])
        legs = (out, self._back(out, said["last"])) if said["last"] else (out,)
        return FlightQuery(
            legs=legs, party=trips.party, cabin=trips.cabin, nonstop=trips.nonstop, currency=trips.currency
        )

    def _back(self, out: FlightLeg, day: date) -> FlightLeg:
        """A tour that ends in another town still flies home from there."""
        before = self.like.legs if isinstance(self.like, FlightQuery) else ()
        open_jaw = len(before) > 1 and before[1].origins != before[0].destinations
        return FlightLeg(before[1].origins if open_jaw else out.destinations, out.origins, day)

    def _airports(self, text: str) -> tuple[str, ...]:
        codes = tuple(dict.fromkeys(re.findall(r"[^\s,;/]+", text.upper())))
        if codes and all(len(code) == 3 and atlas.airport(code) for code in codes):
            if len(codes) > MAX_AIRPORTS:
                raise forms.ValidationError(f"Name at most {MAX_AIRPORTS} airports.")
            return codes
        if named := atlas.airport_named(text):
            return (named.code,)
        try:
            place = find_place(text, currency=self.plan.currency).place
        except PlanError as error:
            raise forms.ValidationError(f"“{text}” isn't an airport or a town that I know.") from error
        return tuple(airport.code for airport in atlas.airports_for(place))


class OtherStaysForm(_OtherSearch):
    stop = forms.TypedChoiceField(label="Where", coerce=int)
    first = fields.day("Check in", required=True)
    last = fields.day("Check out", required=True)

    def __init__(self, plan: Plan, data: Any = None, *, like: FlightQuery | StayQuery | None = None) -> None:
        super().__init__(plan, data, like=like)
        places = [stop.place for stop in plan.stops]
        self.fields["stop"].choices = [  # type: ignore[attr-defined]
            (number, place.name) for number, place in enumerate(places) if place.position
        ]
        if isinstance(like, StayQuery) and like.place in places:
            self.initial = {"stop": places.index(like.place), "first": like.check_in, "last": like.check_out}

    @property
    def query(self) -> StayQuery:
        said = self.cleaned_data
        if query := query_for_nights(self.plan, self.plan.stops[said["stop"]], said["first"], said["last"]):
            return query
        raise PlanError("Check-out must be at least a day after check-in.")
