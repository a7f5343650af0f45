"""A flight or a train that the traveller has booked, one way or both."""

from dataclasses import replace
from datetime import date

from django import forms

from providers.places import Place
from providers.queries import Mode
from trips.forms import fields
from trips.forms.own import OwnForm, Values
from trips.planning import arrangements
from trips.planning.items import endpoint
from trips.planning.plan import Endpoint, Item, PlanError


class JourneyForm(OwnForm):
    action = "add_journey"
    heading, noun = "Add your own flight or train", "journey"
    rows = (
        ("mode", "service"),
        ("origin", "destination"),
        ("day", "departs"),
        ("arrival_day", "arrives"),
        ("fold",),
        ("price", "currency"),
        ("reference",),
    )
    fold_label = "The way back, on the same ticket"
    folded = (
        ("back_day", "back_departs"),
        ("back_arrival_day", "back_arrives"),
        ("back_origin", "back_destination"),
        ("back_service",),
    )

    mode = forms.TypedChoiceField(label="By", choices=fields.labelled(Mode), coerce=Mode)
    service = fields.text("Number", "Such as BA 478")
    origin = fields.text("From", "Airport or town", required=True)
    destination = fields.text("To", "Airport or town", required=True)
    day = fields.day("Day", required=True)
    departs = fields.clock("Leaves at")
    arrival_day = fields.day("Arrival day", help_text="Optional.")
    arrives = fields.clock("Arrives at", help_text="Times are local.")
    back_day = fields.day("Day back")
    back_departs = fields.clock("Return leaves")
    back_arrival_day = fields.day("Return's arrival day")
    back_arrives = fields.clock("Return arrives")
    back_origin = fields.text("Back from", "Where you arrived")
    back_destination = fields.text("Back to", "Where you left")
    back_service = fields.text("Return's number")

    def clean(self) -> Values:
        said = super().clean()
        if any(said.get(name) for row in self.folded for name in row) and not said.get("back_day"):
            self.add_error("back_day", "Give the day of the way back, or empty its other fields.")
        return said

    def items(self) -> tuple[Item, ...]:
        said = self.cleaned_data
        out = self._as_booked(self._journey("", said["origin"], said["destination"]))
        if not said["back_day"]:
            return (out,)
        ends = said["back_origin"] or said["destination"], said["back_destination"] or said["origin"]
        return arrangements.return_ticket(out, self._journey("back_", *ends))

    def _journey(self, way: str, origin: str, destination: str) -> Item:
        said = self.cleaned_data
        when = (said[way + name] for name in ("day", "departs", "arrives", "arrival_day"))
        journey = arrangements.own_transport(said["mode"], self._end(origin), self._end(destination), *when)
        note = next((old.note for old in self.old if old.id == journey.id), "")
        return replace(journey, service=said[way + "service"], note=note)

    def _end(self, name: str) -> str | Endpoint:
        """A bare name means the place of that name that the trip already has."""
        mode, plan = self.cleaned_data["mode"], self.plan
        known = [end for old in self.old if old.mode is mode for end in (old.origin, old.destination)]
        if mode is not Mode.FLIGHT:
            places = [plan.brief.origin, *(stop.place for stop in plan.stops)]
            known += [endpoint(place) for place in places if isinstance(place, Place)]
        return next(
            (end for end in known if end and end.zone and end.name.casefold() == name.casefold()), name
        )

    def _blank(self) -> Values:
        return {"day": self.plan.brief.start}

    def _values_of(self, item: Item, /, *rest: Item) -> Values:
        values = super()._values_of(item) | {"mode": item.mode} | _way(item)
        for back in rest[:1]:
            way = _way(back)
            for end, same in (("origin", "destination"), ("destination", "origin")):
                if way[end] == values[same]:
                    del way[end]  # so that it follows a change to the way out
            values |= {f"back_{name}": value for name, value in way.items()}
        return values


def _way(leg: Item) -> Values:
    return {
        "origin": leg.origin and leg.origin.name,
        "destination": leg.destination and leg.destination.name,
        "service": leg.service,
        "day": leg.first_day,
        "departs": leg.starts_at and leg.starts_at.time(),
        "arrives": leg.ends_at and leg.ends_at.time(),
        "arrival_day": _stated_arrival(leg),
    }


def _stated_arrival(leg: Item) -> date | None:
    """Left out where the times imply it, so that changing the day of leaving is enough."""
    if not (leg.mode and leg.origin and leg.destination and leg.first_day):
        return leg.last_day
    clocks = (at.time() if at else None for at in (leg.starts_at, leg.ends_at))
    departs, arrives = clocks
    try:
        implied = arrangements.own_transport(
            leg.mode, leg.origin, leg.destination, leg.first_day, departs, arrives, None
        )
    except PlanError:
        return leg.last_day
    return None if implied.last_day == leg.last_day else leg.last_day
