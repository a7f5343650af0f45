"""The plan: one frozen value that holds a whole trip."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from enum import StrEnum
from typing import Annotated

from pydantic import BeforeValidator

from providers.geo import Position
from providers.money import Money
from providers.offers import FlightOffer, Journey, Offer, Receipt
from providers.places import Place
from providers.queries import Mode, Party
from providers.rates import Rates
from trips.planning.brief import Brief, UnlistedPlace


def _keeping_dates(value: object) -> object:
    """Left to itself, pydantic reads a stored date back as a midnight with no zone."""
    return date.fromisoformat(value) if isinstance(value, str) and "T" not in value else value


When = Annotated[datetime | date | None, BeforeValidator(_keeping_dates)]


class PlanError(Exception):
    """Something that can't be done to a plan. The message is written for the traveller."""


class Question(PlanError):
    """A contradiction or a gap that only the traveller can settle. The message asks them."""


class Kind(StrEnum):
    FLIGHT = "flight"
    GROUND = "ground"
    STAY = "stay"
    VISIT = "visit"
    MEAL = "meal"
    OTHER = "other"


class Allowance(StrEnum):
    FOOD = "food"
    LOCAL_TRANSPORT = "local_transport"


@dataclass(frozen=True, kw_only=True)
class Stop:
    place: Place | UnlistedPlace
    arrive: date  # the first night's date
    depart: date

    @property
    def nights(self) -> int:
        return (self.depart - self.arrive).days


@dataclass(frozen=True, kw_only=True)
class Endpoint:
    """Where a flight or a ground leg starts or ends."""

    name: str  # an airport's IATA code, or a town's name
    position: Position | None = None
    zone: str | None = None


@dataclass(frozen=True, kw_only=True)
class Item:
    """Anything in a trip.

    `start` and `end` are instants with the offset of their place, or dates where the time is unknown, or None
    for an allowance or an idea. A stay's are its dates of check-in and check-out.
    """

    id: str
    kind: Kind
    title: str
    start: When = None
    end: When = None
    price: Money | None = None  # for the whole party, in the currency quoted; None is unknown
    receipt: Receipt = field(default_factory=lambda: Receipt(source="traveller"))
    booked: bool = False
    booking_claimed: bool = False  # an imported file said that it is booked, which Voyager can't confirm
    pinned: bool = False  # stays at its day and time through any re-planning
    chosen: bool = (
        False  # asked for by the traveller: may be moved, but is never dropped for something better
    )
    note: str = ""
    reference: str = ""  # of the traveller's own booking
    service: str = ""  # the number of their own flight or train
    ticket: str = ""  # shared by both directions of their own return ticket, whose fare is on the first

    position: Position | None = None
    opening_hours: str | None = None
    minutes: int | None = None  # how long it takes, where `start` and `end` don't say
    placeholder: bool = False  # no venue yet, such as "Lunch": it happens wherever the traveller then is

    origin: Endpoint | None = None
    destination: Endpoint | None = None
    mode: Mode | None = None
    transfer: bool = False  # a ground leg between an airport and a town that has none

    allowance: Allowance | None = None
    offer: Offer | None = None  # what it was made from; the flights of one ticket share theirs
    journey: int = 0  # which of its ticket's journeys this is

    @property
    def starts_at(self) -> datetime | None:
        return self.start if isinstance(self.start, datetime) else None

    @property
    def ends_at(self) -> datetime | None:
        return self.end if isinstance(self.end, datetime) else None

    @property
    def first_day(self) -> date | None:
        return self.start.date() if isinstance(self.start, datetime) else self.start

    @property
    def last_day(self) -> date | None:
        return self.end.date() if isinstance(self.end, datetime) else self.end

    @property
    def flown(self) -> Journey | None:
        """Its own part of the ticket, if it was made from a flight offer."""
        return self.offer.journeys[self.journey] if isinstance(self.offer, FlightOffer) else None

    @property
    def is_transport(self) -> bool:
        return self.kind in (Kind.FLIGHT, Kind.GROUND)

    @property
    def is_activity(self) -> bool:
        return self.kind in (Kind.VISIT, Kind.MEAL)

    @property
    def is_fixed(self) -> bool:
        return self.pinned or self.booked

    @property
    def is_sample(self) -> bool:
        """Made up, even if the traveller has since given it a real price."""
        return self.receipt.synthetic or bool(self.offer and self.offer.receipt.synthetic)

    @property
    def is_entered(self) -> bool:
        """Written in by the traveller, who can therefore rewrite it."""
        return not (self.offer or self.placeholder or self.transfer or self.kind is Kind.OTHER)

    @property
    def has_own_price(self) -> bool:
        return self.price is not None and self.receipt.source == "traveller"


@dataclass(frozen=True, kw_only=True)
class StatedPrice:
    """A price that stands in place of an item's own. `trips.planning.prices` makes and applies them."""

    item_id: str
    price: Money
    receipt: Receipt
    party: Party | None  # whom it is for; None if it is for each person
    days: tuple[date, ...]  # the item's days, where the price depends on them
    own_price: Money | None  # for an item with no offer to take it from
    own_receipt: Receipt


class Specialist(StrEnum):
    RESEARCHER = "researcher"
    SCOUT = "scout"
    ANALYST = "analyst"

    @property
    def role(self) -> str:
        subject = {"researcher": "destination", "scout": "availability", "analyst": "budget"}[self]
        return f"{subject} {self}"


@dataclass(frozen=True, kw_only=True)
class Memo:
    """What a specialist found. `trips.planning.memos` keeps and removes them."""

    id: str
    by: Specialist
    topic: str
    text: str  # plain, and possibly a model's words
    sources: tuple[str, ...] = ()  # http(s) addresses
    found_at: datetime


@dataclass(frozen=True, kw_only=True)
class Plan:
    title: str = ""
    brief: Brief = field(default_factory=Brief)
    stops: tuple[Stop, ...] = ()  # in order; empty while places or dates are open
    items: tuple[Item, ...] = ()
    ideas: tuple[Item, ...] = ()  # undated, and not in the total
    notes: str = ""  # the travellers' own, about the whole trip
    memos: tuple[Memo, ...] = ()  # the newest first
    declined: tuple[str, ...] = ()  # ids of experiences that the traveller removed, so that they stay out
    prices: tuple[StatedPrice, ...] = ()
    home_currency: str = "USD"
    rates: Rates = field(default_factory=Rates)

    @property
    def currency(self) -> str:
        return self.brief.budget.currency if self.brief.budget else self.home_currency

    @property
    def days(self) -> tuple[date, ...]:
        """Every date from the first thing that happens to the last."""
        dates = [day for stop in self.stops for day in (stop.arrive, stop.depart)]
        dates += [day for item in self.items for day in (item.first_day, item.last_day) if day]
        return days_between(min(dates), max(dates)) if dates else ()

    def convert(self, money: Money) -> Money | None:
        """In the plan's currency, or None where no rate is known."""
        return self.rates.convert(money, self.currency)

    def stop_on(self, day: date) -> Stop | None:
        """Where that night is spent; on the last day, the stop that is being left."""
        return next((stop for stop in reversed(self.stops) if stop.arrive <= day <= stop.depart), None)

    def item(self, item_id: str) -> Item:
        for item in (*self.items, *self.ideas):
            if item.id == item_id:
                return item
        raise PlanError("That item is no longer in the trip.")

    def ticket_of(self, item: Item) -> list[Item]:
        """The journeys that share its fare, in order; for anything else, the item alone."""
        if item.kind is Kind.FLIGHT and item.offer:
            parts = [other for other in self.items if other.offer and other.offer.id == item.offer.id]
        else:
            parts = [other for other in self.items if item.ticket and other.ticket == item.ticket]
        return sorted(parts, key=lambda part: part.journey) or [item]

    def of_kind(self, *kinds: Kind) -> tuple[Item, ...]:
        return tuple(item for item in self.items if item.kind in kinds)

    def without(self, items: Iterable[Item]) -> "Plan":
        ids = {item.id for item in items}
        return replace(
            self,
            items=tuple(item for item in self.items if item.id not in ids),
            ideas=tuple(idea for idea in self.ideas if idea.id not in ids),
        )

    def with_items(self, *items: Item) -> "Plan":
        """Add these, in place of any item or idea with the same id."""
        rest = self.without(items)
        return replace(rest, items=(*rest.items, *items))

    def shelved(self, *items: Item) -> "Plan":
        """Turn these into undated ideas."""
        rest = self.without(items)
        ideas = (replace(item, start=None, end=None, pinned=False) for item in items)
        return replace(rest, ideas=(*rest.ideas, *ideas))


@dataclass(frozen=True)
class Change:
    """A plan as it would be after something is done to it."""

    plan: Plan
    summary: str  # for the history, with no full stop: "Added Park Güell"
    notes: tuple[str, ...] = ()  # sentences on whatever else the traveller should hear


def days_between(first: date, last: date) -> tuple[date, ...]:
    """Both ends included."""
    return tuple(first + timedelta(days=offset) for offset in range((last - first).days + 1))
