"""What each tool accepts. Anything else is refused."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from providers.queries import Amenity, Mode
from trips.planning.brief import MAX_STOPS
from trips.planning.updates import (
    AmenityName,
    Amount,
    Arguments,
    BriefUpdate,
    CabinName,
    Clock,
    Name,
    Sentence,
)

Id = Annotated[str, StringConstraints(pattern=r"^[\w.:-]{1,64}$")]
StopNumber = Annotated[int, Field(ge=1, le=MAX_STOPS, description="Which stop, counting from 1.")]


class Nothing(Arguments):
    pass


class Draft(Arguments):
    brief: BriefUpdate | None = Field(default=None, description="What is new or changed in the brief.")
    afresh: bool = Field(default=False, description="Choose everything that isn't pinned or booked again.")


class WhatIf(Arguments):
    label: Name = Field(description="The change in a few words, such as 'Fly out a day later'.")
    brief: BriefUpdate


class SearchFlights(Arguments):
    leg: int = Field(
        1, ge=1, le=MAX_STOPS + 1, description="1 is from home (with the return); 2 leaves stop 1."
    )
    cabin: CabinName | None = None
    nonstop: bool | None = None
    depart: date | None = Field(default=None, description="Only to look at another day than the trip's.")
    back: date | None = Field(default=None, description="Likewise, for the return.")
    sort: Literal["best", "price", "duration"] = "best"


class SearchGround(Arguments):
    leg: int = Field(default=1, ge=1, le=MAX_STOPS + 1, description="1 is from home; 2 leaves stop 1.")


class SearchStays(Arguments):
    stop: StopNumber = 1
    name: Name | None = Field(default=None, description="One property that the traveller named.")
    amenities: list[AmenityName] = Field(default=[], max_length=len(Amenity))
    min_stars: int | None = Field(default=None, ge=1, le=5)
    max_nightly: Amount | None = None
    without_prices: bool = Field(default=False, description="List real places from a travel guide instead.")
    sort: Literal["best", "price", "rating", "distance"] = "best"


class SearchExperiences(Arguments):
    stop: StopNumber | None = None
    day: date | None = Field(
        default=None, description="Instead of stop: wherever the traveller is on this day."
    )
    text: Name | None = Field(
        default=None, description="A name or a kind of thing. Leave out for the sights."
    )
    near_stay: bool = False


class SelectOffer(Arguments):
    offer_id: Id
    day: date | None = Field(default=None, description="For an experience; code finds one if left out.")
    time: Clock | None = None


class AddActivity(Arguments):
    title: Name = Field(description="A place's name, or a kind of thing such as 'cooking class'.")
    meal: bool = False
    stop: StopNumber | None = None
    day: date | None = None
    time: Clock | None = Field(default=None, description="Local. Giving one pins the item.")
    minutes: int | None = Field(default=None, ge=5, le=16 * 60)
    note: Sentence = ""


class Journey(Arguments):
    origin: Name = Field(description="A town, or for a flight its airport where they named one.")
    destination: Name
    day: date | None = Field(default=None, description="Of departure. Needed unless arrival_day is given.")
    departs: Clock | None = Field(default=None, description="Local time.")
    arrives: Clock | None = Field(default=None, description="Local time.")
    arrival_day: date | None = Field(default=None, description="Code works it out if left out.")


class AddTransport(Journey):
    mode: Mode = Mode.FLIGHT
    back: Journey | None = Field(default=None, description="The flight home, if it is on the same ticket.")


class AddStay(Arguments):
    title: Name
    stop: StopNumber = 1


class OneItem(Arguments):
    item_id: Id


class MoveItem(OneItem):
    day: date | None = None
    time: Clock | None = Field(default=None, description="Local. Giving one pins the item.")


class PinItem(OneItem):
    pinned: bool = True


class ScheduleDays(Arguments):
    days: list[date] | None = Field(default=None, max_length=31, description="Leave out for all days.")
    afresh: bool = Field(default=False, description="Forget the earlier order.")


class SwapDays(Arguments):
    one: date
    other: date


class DecidePreview(Arguments):
    decision: Literal["apply", "discard"]
    preview_id: Id | None = Field(default=None, description="Needed only where several are open.")
