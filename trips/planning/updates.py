"""A change to the brief, as a form, a tool call or a parsed sentence states it.

Only the fields that are given change. An explicit null clears a field. Lists replace the old list.
"""

import re
from datetime import date, time
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

from providers.money import MAX_AMOUNT, Money
from providers.offers import Diet, RoomType
from providers.queries import Amenity, Cabin, Interest, Mode
from trips.planning.brief import MAX_STOPS, Comfort, Need, Pace


def _as_enum_value(value: object) -> object:
    return re.sub(r"[\s-]+", "_", value.strip().lower()) if isinstance(value, str) else value


def _as_currency(code: str) -> str:
    return Money.of(0, code.upper()).currency


def _as_wall_clock(clock: time) -> time:
    return clock.replace(second=0, microsecond=0, tzinfo=None)


_Lenient = BeforeValidator(_as_enum_value)
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=120, pattern=r"^[^\x00-\x1f]*$")
]
Sentence = Annotated[str, StringConstraints(strip_whitespace=True, max_length=300, pattern=r"^[^\x00]*$")]
Clock = Annotated[time, AfterValidator(_as_wall_clock)]
Currency = Annotated[str, Field(max_length=3), AfterValidator(_as_currency)]
CabinName = Annotated[Cabin, _Lenient]
AmenityName = Annotated[Amenity, _Lenient]
Topic = Literal["origin", "destinations", "dates", "length", "party", "budget"]


class Arguments(BaseModel):
    """Input from outside: unknown fields are refused."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class Amount(Arguments):
    amount: Decimal = Field(ge=0, lt=MAX_AMOUNT)
    currency: Currency | None = Field(default=None, description="ISO code; the trip's currency if left out.")
    per_person: bool = False


class DestinationUpdate(Arguments):
    place: Name = Field(
        description="A town, island, region or country. Add its region or country if ambiguous."
    )
    nights: int | None = Field(default=None, ge=1, le=1000)
    present_on: list[date] = Field(default=[], max_length=31, description="Days on which they must be here.")
    stop_count: int | None = Field(
        default=None, ge=1, le=100, description="For a region or country: how many towns."
    )
    arrive_by: Annotated[Mode, _Lenient] | None = Field(
        default=None, description="Only if stated for this one leg."
    )


class RequirementsUpdate(Arguments):
    nonstop: bool | None = None
    no_overnight_flights: bool | None = None
    earliest_departure: Clock | None = None
    latest_departure: Clock | None = None
    latest_arrival: Clock | None = None
    cabin: CabinName | None = None
    no_flying: bool | None = None
    no_driving: bool | None = None
    mode: Annotated[Mode, _Lenient] | None = Field(default=None, description="How to travel on every leg.")
    nightly_ceiling: Amount | None = None
    min_stars: int | None = Field(default=None, ge=1, le=5)
    room_types: list[Annotated[RoomType, _Lenient]] | None = Field(default=None, max_length=3)
    amenities: list[AmenityName] | None = Field(default=None, max_length=len(Amenity))
    pets: bool | None = None
    children: bool | None = None
    step_free: bool | None = None
    diets: list[Annotated[Diet, _Lenient]] | None = Field(default=None, max_length=len(Diet))
    cuisines: list[Name] | None = Field(default=None, max_length=10)
    must_see: list[Name] | None = Field(default=None, max_length=20)
    avoid: list[Name] | None = Field(
        default=None, max_length=20, description="Names, or kinds such as museums."
    )
    day_start: Clock | None = None
    day_end: Clock | None = None


class BriefUpdate(Arguments):
    origin: Name | None = Field(default=None, description="Their home town or its airport code.")
    destinations: list[DestinationUpdate] | None = Field(default=None, max_length=MAX_STOPS * 5)
    keep_order: bool | None = Field(
        default=None, description="True only if they stated the order of the destinations."
    )
    start: date | None = Field(default=None, description="The day of leaving home.")
    arrive: date | None = Field(
        default=None, description="Instead of start: the day of reaching the first stop."
    )
    end: date | None = Field(default=None, description="The day of leaving the last stop.")
    month: Annotated[str, Field(pattern=r"^\d{4}-(0[1-9]|1[0-2])$")] | None = Field(
        default=None, description="YYYY-MM, when only the month is known. Code picks the days."
    )
    nights: int | None = Field(default=None, ge=0, le=1000, description="A week is 7; '5 days' is 4.")
    one_way: bool | None = None
    adults: int | None = Field(default=None, ge=1, le=1000)
    children: list[Annotated[int, Field(ge=0, le=17)] | None] | None = Field(
        default=None, max_length=100, description="One age for each child; null where it isn't known."
    )
    rooms: int | None = Field(default=None, ge=1, le=20)
    budget: Amount | None = Field(default=None, description="Only what the traveller stated.")
    currency: Currency | None = Field(default=None, description="For the totals of a trip with no budget.")
    interests: list[Annotated[Interest, _Lenient]] | None = Field(default=None, max_length=len(Interest))
    pace: Pace | None = None
    comfort: Comfort | None = None
    transport: Need | None = Field(default=None, description="Travel from home and back.")
    lodging: Need | None = None
    food_per_day: Amount | None = Field(
        default=None, description="The allowance for one person, as they stated it."
    )
    local_transport_per_day: Amount | None = Field(default=None, description="Likewise.")
    requirements: RequirementsUpdate | None = None
    assumptions: dict[Topic, Sentence] = Field(
        default={},
        description="For each value above that you inferred rather than were told: a sentence that says so.",
    )
