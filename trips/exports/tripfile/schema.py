"""The fields of a trip file. Those that it doesn't know are ignored, so that later releases can add some."""

from typing import Annotated, Self

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, model_validator

from providers.geo import Position
from providers.offers import Offer
from providers.places import PlaceKind
from providers.queries import Mode
from providers.rates import Rate
from trips.exports.tripfile.values import (
    Amount,
    Currency,
    Day,
    Instant,
    Latitude,
    Link,
    Longitude,
    Moment,
    Name,
    Text,
    Word,
    Zone,
)
from trips.planning.brief import MAX_DAYS, MAX_STOPS, Brief, Requirements
from trips.planning.memos import MOST_MEMOS, MOST_SOURCES
from trips.planning.plan import Allowance, Kind, Specialist, StatedPrice, Stop

FORMAT = 1
MAX_ITEMS = 2000


def stop_label(stop: Stop) -> str:
    """Saved with the brief, to tell on reading whether someone has since edited the stops."""
    return f"{stop.place.name} {stop.arrive} {stop.depart}"


class _Entry(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, value: object) -> object:
        """Null, or an empty string, means the same as leaving the field out."""
        if not isinstance(value, dict):
            return value
        return {key: part for key, part in value.items() if part not in (None, "")}


class _Located(_Entry):
    lat: Latitude | None = Field(None, validation_alias=AliasChoices("lat", "latitude"))
    lon: Longitude | None = Field(None, validation_alias=AliasChoices("lon", "lng", "longitude"))

    @model_validator(mode="after")
    def _has_both(self) -> Self:
        if (self.lat is None) != (self.lon is None):
            raise ValueError("needs both lat and lon, or neither")
        return self

    @property
    def position(self) -> Position | None:
        return None if self.lat is None or self.lon is None else Position(self.lat, self.lon)


class PlaceEntry(_Located):
    name: Name
    country: Name = ""
    region: Name = ""
    zone: Zone | None = None
    id: Name = ""
    place_kind: PlaceKind = PlaceKind.TOWN
    population: int = Field(0, ge=0, lt=10**10)

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: object) -> object:
        return {"name": value} if isinstance(value, str) else value


class StopEntry(PlaceEntry):
    arrive: Day | None = None
    depart: Day | None = None
    nights: int | None = Field(None, ge=0, le=1000)


class EndEntry(_Located):
    name: Name
    zone: Zone | None = None


class ItemEntry(_Located):
    id: Name = ""
    kind: Annotated[Kind, Word]
    title: Name
    start: Moment | None = None
    end: Moment | None = None
    price: Amount | None = None
    source: Name = "traveller"
    synthetic: bool = False
    estimated: bool = False
    fetched_at: Instant | None = None
    source_url: Annotated[str, Field(pattern=r"^(https?://\S+)?$", max_length=2000)] | None = None
    expires_at: Instant | None = None
    booked: bool = False
    booking_claimed: bool = False
    reference: Name = ""
    service: Name = ""
    ticket: Name = ""
    pinned: bool = False
    chosen: bool = False
    note: Text = ""
    opening_hours: Text | None = None
    minutes: int | None = Field(None, ge=0, le=MAX_DAYS * 24 * 60)
    placeholder: bool = False
    origin: Name | None = Field(None, alias="from")
    destination: Name | None = Field(None, alias="to")
    from_place: EndEntry | None = None
    to_place: EndEntry | None = None
    mode: Annotated[Mode, Word] | None = None
    transfer: bool = False
    allowance: Allowance | None = None
    offer: Annotated[Offer, Field(discriminator="kind")] | None = None
    journey: int = Field(0, ge=0, le=MAX_STOPS)


class Travellers(_Entry):
    adults: int = Field(1, ge=1)
    children: tuple[Annotated[int, Field(ge=0, le=17)] | None, ...] = ()


class MemoEntry(_Entry):
    id: Name
    by: Specialist
    topic: Name
    text: Text
    sources: tuple[Link, ...] = Field((), max_length=MOST_SOURCES)
    found_at: Instant


class TripEntry(_Entry):
    """Each list stops at its first fault: a large file could have millions, and only one is told."""

    title: Name = ""
    travellers: Travellers = Field(
        default_factory=Travellers.model_construct, validation_alias=AliasChoices("travellers", "travelers")
    )
    budget: Amount | None = None
    currency: Currency = "USD"
    origin: PlaceEntry | None = None
    stops: list[StopEntry] = Field(max_length=MAX_STOPS, fail_fast=True)
    items: list[ItemEntry] = Field([], max_length=MAX_ITEMS, fail_fast=True)
    ideas: list[ItemEntry] = Field([], max_length=MAX_ITEMS, fail_fast=True)
    requirements: Requirements = Field(default_factory=Requirements)
    brief: Brief | None = None
    brief_stops: Annotated[list[str], Field(fail_fast=True)] | None = None
    declined: tuple[Name, ...] = Field((), max_length=MAX_ITEMS, fail_fast=True)
    notes: Text = ""
    memos: tuple[MemoEntry, ...] = Field((), max_length=MOST_MEMOS, fail_fast=True)
    prices: tuple[StatedPrice, ...] = Field((), max_length=2 * MAX_ITEMS, fail_fast=True)
    rates: tuple[Rate, ...] = Field((), max_length=300, fail_fast=True)
