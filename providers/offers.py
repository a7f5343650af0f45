"""What the outside world answers. Wherever a field may be None, None means unknown: never no, never zero."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from enum import StrEnum
from typing import Literal, TypeGuard

from providers.geo import Position
from providers.money import Money
from providers.places import Airport, Place
from providers.queries import Amenity, Cabin, Interest, Mode, Party


@dataclass(frozen=True, kw_only=True)
class Receipt:
    """Where a price came from, and how far to trust it."""

    source: str
    fetched_at: datetime | None = None
    expires_at: datetime | None = None
    estimated: bool = False  # worked out or typical, rather than quoted by a seller
    synthetic: bool = False  # made up: nobody sells this
    url: str = ""  # the page on which an estimate was found


@dataclass(frozen=True, kw_only=True)
class Segment:
    """One take-off and landing. Times carry the offset of their airport."""

    airline: str
    number: str
    origin: Airport
    destination: Airport
    departs: datetime
    arrives: datetime
    cabin: Cabin


@dataclass(frozen=True)
class Journey:
    """One direction of a ticket, with its connections."""

    segments: tuple[Segment, ...]

    @property
    def origin(self) -> Airport:
        return self.segments[0].origin

    @property
    def destination(self) -> Airport:
        return self.segments[-1].destination

    @property
    def departs(self) -> datetime:
        return self.segments[0].departs

    @property
    def arrives(self) -> datetime:
        return self.segments[-1].arrives

    @property
    def minutes(self) -> int:
        return (self.arrives - self.departs) // timedelta(minutes=1)

    @property
    def stops(self) -> int:
        return len(self.segments) - 1

    @property
    def days_later(self) -> int:
        """The "+1" of a timetable; negative across the date line."""
        return (self.arrives.date() - self.departs.date()).days


@dataclass(frozen=True, kw_only=True)
class _Offer:
    id: str  # short, and the same whenever the same source answers the same query with the same thing
    receipt: Receipt
    link: str = ""  # where to buy it, or to make the same search on a real site
    reference: str = ""  # the source's own id for it
    remarks: tuple[str, ...] = ()  # sentences that must be shown with it


@dataclass(frozen=True)
class Condition:
    """Whether a ticket can be changed, or refunded, before departure."""

    allowed: bool
    penalty: Money | None = None


@dataclass(frozen=True)
class Photo:
    url: str
    credit: str  # its author and licence, as they must be shown
    link: str  # the page that gives them


@dataclass(frozen=True, kw_only=True)
class FlightOffer(_Offer):
    kind: Literal["flight"] = "flight"
    journeys: tuple[Journey, ...]  # one for each leg of the query
    party: Party
    price: Money | None  # the whole party, all journeys
    checked_bags: int | None = None  # included, for each traveller on every flight
    cabin_bags: int | None = None
    fare: str = ""  # the airline's name for it, such as "Basic Economy"
    changes: Condition | None = None
    refunds: Condition | None = None

    @property
    def cabin(self) -> Cabin | Literal["mixed"]:
        cabins = {segment.cabin for journey in self.journeys for segment in journey.segments}
        return cabins.pop() if len(cabins) == 1 else "mixed"

    @property
    def airlines(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(seg.airline for journey in self.journeys for seg in journey.segments))

    @property
    def minutes(self) -> int:
        return sum(journey.minutes for journey in self.journeys)

    @property
    def stops(self) -> int:
        """The most stops in any one direction."""
        return max(journey.stops for journey in self.journeys)


class RoomType(StrEnum):
    PRIVATE_ROOM = "private_room"
    ENTIRE_PLACE = "entire_place"
    SHARED_ROOM = "shared_room"


@dataclass(frozen=True, kw_only=True)
class StayOffer(_Offer):
    kind: Literal["stay"] = "stay"
    name: str  # the same property has the same name on any dates
    area: str = ""
    position: Position | None
    check_in: date
    check_out: date
    check_in_time: time = time(15)
    check_out_time: time = time(11)
    party: Party
    rooms: int
    price: Money | None  # all rooms, all nights
    due_at_property: Money | None = None  # on top of the price, and never added to it
    description: str = ""
    stars: int | None = None
    rating: float | None = None  # out of 5
    amenities: tuple[Amenity, ...] = ()
    room_type: RoomType | None = None
    allows_pets: bool | None = None
    allows_children: bool | None = None
    step_free: bool | None = None
    refundable: bool | None = None
    free_cancellation_until: datetime | None = None  # with the offset of the property

    @property
    def nights(self) -> int:
        return (self.check_out - self.check_in).days

    @property
    def nightly(self) -> Money | None:
        """For all rooms."""
        return self.price / self.nights if self.price else None


@dataclass(frozen=True, kw_only=True)
class GroundOffer(_Offer):
    """A way over land or water. It has a length but no departure time: `link` leads to a timetable."""

    kind: Literal["ground"] = "ground"
    mode: Mode
    origin: Place
    destination: Place
    day: date
    minutes: int
    party: Party
    price: Money | None  # the whole party
    service: str = ""  # such as "Shinkansen", on a well-known line


class Diet(StrEnum):
    VEGETARIAN = "vegetarian"
    VEGAN = "vegan"
    GLUTEN_FREE = "gluten_free"
    HALAL = "halal"
    KOSHER = "kosher"


@dataclass(frozen=True, kw_only=True)
class Experience(_Offer):
    """A sight, a restaurant or an activity."""

    kind: Literal["experience"] = "experience"
    name: str
    aliases: tuple[str, ...] = ()
    description: str = ""
    category: str  # one lower-case word or two: "museum", "church", "park", "class", "restaurant"
    place_id: str  # the atlas place from which it is visited
    position: Position | None
    interests: tuple[Interest, ...] = ()
    prominence: int = 1  # 5 is a landmark that every first visit includes, 1 is for enthusiasts
    minutes: int
    price: Money | None  # for one adult
    opening_hours: str | None = None  # OpenStreetMap syntax
    rating: float | None = None  # out of 5
    indoor: bool | None = None
    step_free: bool | None = None
    book_ahead: bool = False
    day_trip: bool = False  # out of town; `minutes` is the time spent there, without the journey
    generic: bool = False  # a kind of thing ("Cooking class") whose venue is still to be chosen
    diets: tuple[Diet, ...] = ()  # confirmed ones
    cuisines: tuple[str, ...] = ()
    photo: Photo | None = None
    credits: tuple[str, ...] = ()  # every source that it draws on, where it was merged from several
    awaiting_details: bool = False  # as `storable` left it: `providers.details.complete` brings the rest


Offer = FlightOffer | StayOffer | GroundOffer | Experience

GOOGLE_PLACES = "google_places"


def is_restricted(offer: Offer | None) -> TypeGuard[Experience]:
    """Google's terms cover it: never store its details, merge it with other places, or put it on a map."""
    return isinstance(offer, Experience) and offer.receipt.source == GOOGLE_PLACES


def storable(offer: Offer) -> Offer:
    """As much of an offer as may be written to a table, a shared cache or a file."""
    if not is_restricted(offer):
        return offer
    return Experience(
        id=offer.id,
        receipt=offer.receipt,
        reference=offer.reference,
        name=offer.name,
        place_id=offer.place_id,
        category="place",
        position=None,
        minutes=60,
        price=None,
        awaiting_details=True,
    )
