"""What the traveller asked for."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date, time
from enum import StrEnum

from providers.geo import Position
from providers.money import Money
from providers.offers import Diet, RoomType
from providers.places import Place, country_name
from providers.queries import Amenity, Cabin, Interest, Mode, Party

MAX_DAYS = 90
MAX_STOPS = 20
MAX_TRAVELLERS = 20
FAR_FROM_HOME_KM = 1500


class Pace(StrEnum):
    RELAXED = "relaxed"
    BALANCED = "balanced"
    PACKED = "packed"


class Comfort(StrEnum):
    BUDGET = "budget"
    STANDARD = "standard"
    UPSCALE = "upscale"
    LUXURY = "luxury"


class Need(StrEnum):
    """Whether Voyager should find something. Only `SEARCH` is ever searched for."""

    SEARCH = "search"
    ARRANGED = "arranged"
    NOT_NEEDED = "not_needed"


@dataclass(frozen=True, kw_only=True)
class UnlistedPlace:
    """A place, named in a trip file, that the atlas doesn't know."""

    name: str
    country: str = ""
    region: str = ""
    position: None = None
    zone: None = None

    @property
    def full_name(self) -> str:
        return ", ".join(part for part in (self.name, self.region, country_name(self.country)) if part)


@dataclass(frozen=True, kw_only=True)
class Destination:
    """A town to stay in, or a region or country in which to propose stops."""

    place: Place
    nights: int | None = None
    present_on: tuple[date, ...] = ()  # "we must be in Rome on the 14th"
    stop_count: int | None = None  # "2 cities in Colorado"
    arrive_by: Mode | None = None  # a mode stated for the leg into this place alone


@dataclass(frozen=True, kw_only=True)
class Requirements:
    """What binds: enforced in search, in choice and in the check."""

    nonstop: bool = False
    no_overnight_flights: bool = False
    earliest_departure: time | None = None
    latest_departure: time | None = None
    latest_arrival: time | None = None
    cabin: Cabin | None = None
    no_flying: bool = False
    no_driving: bool = False
    mode: Mode | None = None  # for every leg that has no mode of its own

    nightly_ceiling: Money | None = None  # for all rooms together
    min_stars: int | None = None
    room_types: tuple[RoomType, ...] = ()  # any of these will do
    amenities: tuple[Amenity, ...] = ()
    pets: bool = False
    children: bool = False  # a stay must take children; implied by children in the party
    step_free: bool = False

    diets: tuple[Diet, ...] = ()
    cuisines: tuple[str, ...] = ()
    must_see: tuple[str, ...] = ()  # names
    avoid: tuple[str, ...] = ()  # names, or kinds such as "museums"
    day_start: time | None = None
    day_end: time | None = None


@dataclass(frozen=True, kw_only=True)
class Brief:
    origin: Place | UnlistedPlace | None = None
    origin_airport: str = ""  # the one of its airports to use; stating an origin clears it
    destinations: tuple[Destination, ...] = ()
    keep_order: bool = False  # the destinations are to be visited in the order given
    start: date | None = None  # the day of leaving home
    arrive: date | None = None  # the day of reaching the first stop, where `start` was worked out from it
    end: date | None = None  # the day of leaving the last stop
    nights: int | None = None  # at the destinations; used where `end` is open
    one_way: bool = False
    party: Party = field(default_factory=Party)
    rooms: int | None = None
    budget: Money | None = None  # for the whole party
    budget_per_person: bool = False  # it was stated for each, and so grows with the party
    interests: tuple[Interest, ...] = ()
    pace: Pace = Pace.BALANCED
    comfort: Comfort = Comfort.STANDARD
    transport: Need = Need.SEARCH  # from home and back; travel between stops is always planned
    lodging: Need = Need.SEARCH
    food_per_day: Money | None = None  # for one person; None takes the place's typical cost
    local_transport_per_day: Money | None = None
    requirements: Requirements = field(default_factory=Requirements)
    assumptions: Mapping[str, str] = field(default_factory=dict)  # topic → what was assumed, as a sentence

    @property
    def room_count(self) -> int:
        """As stated, or else two adults and two children at most to a room, and an adult in each."""
        return self.rooms or min(
            self.party.adults, max(-(-self.party.adults // 2), -(-len(self.party.children) // 2))
        )

    def mode_between(self, one: Position | None, other: Position | None) -> Mode | None:
        """The mode stated for the whole trip. "Japan by train" isn't about getting there from Boston."""
        home, places = self.origin and self.origin.position, [wanted.place for wanted in self.destinations]
        is_tour = len(places) > 1 or any(not place.is_base for place in places)
        if is_tour and home and all(home.km_to(place.position) > FAR_FROM_HOME_KM for place in places):
            ends = (end for end in (one, other) if end)
            if any(end.km_to(home) < FAR_FROM_HOME_KM / 3 for end in ends):
                return None
        return self.requirements.mode

    def assuming(self, topic: str, sentence: str) -> "Brief":
        return replace(self, assumptions={**self.assumptions, topic: sentence})

    def confirming(self, *topics: str) -> "Brief":
        return replace(
            self, assumptions={key: text for key, text in self.assumptions.items() if key not in topics}
        )
