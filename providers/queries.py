"""What can be asked of the outside world. A query is a frozen value, so equal queries share a result."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from typing import Literal

from providers.places import Place


class Cabin(StrEnum):
    ECONOMY = "economy"
    PREMIUM_ECONOMY = "premium_economy"
    BUSINESS = "business"
    FIRST = "first"


class Mode(StrEnum):
    FLIGHT = "flight"
    TRAIN = "train"
    BUS = "bus"
    CAR = "car"
    FERRY = "ferry"


class Amenity(StrEnum):
    BEACHFRONT = "beachfront"
    POOL = "pool"
    BREAKFAST = "breakfast"
    WIFI = "wifi"
    AIR_CONDITIONING = "air_conditioning"
    KITCHEN = "kitchen"
    GYM = "gym"
    SPA = "spa"
    PARKING = "parking"


class Interest(StrEnum):
    FOOD = "food"
    ARCHITECTURE = "architecture"
    ART = "art"
    HISTORY = "history"
    MUSEUMS = "museums"
    NATURE = "nature"
    BEACHES = "beaches"
    VIEWS = "views"
    SHOPPING = "shopping"
    NIGHTLIFE = "nightlife"
    MUSIC = "music"
    SPORT = "sport"
    FAMILY = "family"
    WELLNESS = "wellness"


@dataclass(frozen=True)
class Party:
    adults: int = 1
    children: tuple[int | None, ...] = ()  # their ages; None until the traveller says

    @property
    def size(self) -> int:
        return self.adults + len(self.children)


@dataclass(frozen=True)
class FlightLeg:
    origins: tuple[str, ...]  # IATA codes of the airports that serve a place, the main one first
    destinations: tuple[str, ...]
    day: date


@dataclass(frozen=True, kw_only=True)
class FlightQuery:
    """One leg is a one-way ticket; two are a round trip or an open jaw, sold as one fare."""

    kind: Literal["flights"] = "flights"
    legs: tuple[FlightLeg, ...]
    party: Party
    cabin: Cabin = Cabin.ECONOMY
    nonstop: bool = False
    currency: str


@dataclass(frozen=True, kw_only=True)
class StayQuery:
    kind: Literal["stays"] = "stays"
    place: Place
    check_in: date
    check_out: date
    party: Party
    rooms: int = 1
    name: str = ""  # one property, asked for by name
    amenities: tuple[Amenity, ...] = ()
    unquoted: bool = False  # real places to sleep from a guide, which come with no price
    currency: str


@dataclass(frozen=True, kw_only=True)
class GroundQuery:
    """Every way over land or water between two places."""

    kind: Literal["ground"] = "ground"
    origin: Place
    destination: Place
    day: date
    party: Party
    currency: str


@dataclass(frozen=True, kw_only=True)
class ExperienceQuery:
    kind: Literal["experiences"] = "experiences"
    place: Place
    text: str = ""  # a name or a kind of thing; empty asks for the place's sights


@dataclass(frozen=True, kw_only=True)
class ForecastQuery:
    """For as many days from today as the source reaches."""

    kind: Literal["forecast"] = "forecast"
    place: Place


@dataclass(frozen=True, kw_only=True)
class RatesQuery:
    kind: Literal["rates"] = "rates"


@dataclass(frozen=True, kw_only=True)
class WebQuery:
    kind: Literal["web"] = "web"
    text: str


OfferQuery = FlightQuery | StayQuery | GroundQuery | ExperienceQuery
Query = OfferQuery | ForecastQuery | RatesQuery | WebQuery
