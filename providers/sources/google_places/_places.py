"""One place as Google sends it, and as an offer."""

from decimal import Decimal
from typing import Annotated
from urllib.parse import urlencode

from babel.numbers import is_currency
from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from providers.geo import Position
from providers.money import Money
from providers.offers import GOOGLE_PLACES, Diet, Experience, Receipt
from providers.places import Place
from providers.sources.base import offer_id
from providers.sources.google_places._hours import NEVER, Period, osm_hours
from providers.sources.google_places._types import RESTAURANT, interests_of, visit_for

CREDIT = "Google Maps"
PLACE_ID = r"^[A-Za-z0-9_-]{1,1000}$"
DAY_TRIP_KM = 25
_MAX_NAME = 150
_MAX_SUMMARY = 1000
_REVIEWS_FOR_PROMINENCE = (300, 2_000, 10_000, 40_000)
_CLOSURES = {
    "CLOSED_PERMANENTLY": "permanently closed",
    "CLOSED_TEMPORARILY": "temporarily closed",
    "FUTURE_OPENING": "not open yet",
}
_DIETS = {
    "vegan_restaurant": (Diet.VEGETARIAN, Diet.VEGAN),
    "vegetarian_restaurant": (Diet.VEGETARIAN,),
    "halal_restaurant": (Diet.HALAL,),
}


def _plain(text: str) -> str:
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())


Plain = Annotated[str, AfterValidator(_plain)]


class _Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class _Text(_Part):
    text: Plain = ""


class _Location(_Part):
    latitude: float = Field(0, ge=-90, le=90)
    longitude: float = Field(0, ge=-180, le=180)


class _Hours(_Part):
    periods: list[Period] | None = Field(default=None, max_length=70)


class _Amount(_Part):
    currency_code: str
    units: int = Field(0, ge=0, le=10**9)


class _PriceRange(_Part):
    start_price: _Amount | None = None
    end_price: _Amount | None = None


class _Accessibility(_Part):
    wheelchair_accessible_entrance: bool | None = None


class _Attribution(_Part):
    provider: Plain = ""


class Listed(_Part):
    """These fields are the field mask, so nothing is paid for that isn't read."""

    id: str = Field(pattern=PLACE_ID)
    display_name: _Text
    attributions: list[_Attribution] = []
    location: _Location | None = None
    types: list[Annotated[str, Field(pattern=r"^\w{1,60}$")]] = []
    primary_type: str = ""
    business_status: str = ""
    accessibility_options: _Accessibility = _Accessibility()
    rating: float | None = Field(None, ge=0, le=5)
    user_rating_count: int = 0
    price_range: _PriceRange = _PriceRange()
    regular_opening_hours: _Hours = _Hours()
    editorial_summary: _Text = _Text()
    serves_vegetarian_food: bool = False

    @property
    def name(self) -> str:
        return self.display_name.text[:_MAX_NAME]

    @property
    def position(self) -> Position | None:
        return Position(self.location.latitude, self.location.longitude) if self.location else None

    @property
    def closure(self) -> str:
        """A sentence, for a business that has shut or is yet to open."""
        state = _CLOSURES.get(self.business_status)
        return f"{CREDIT} lists {self.name} as {state}." if state else ""


FIELDS = tuple(map(to_camel, Listed.model_fields))


def link_to(name: str, reference: str) -> str:
    return "https://www.google.com/maps/search/?" + urlencode(
        {"api": 1, "query": name, "query_place_id": reference}
    )


def experience(listed: Listed, place_id: str, town: Place | None) -> Experience:
    visit, position, summary = (
        visit_for(listed.primary_type, listed.types),
        listed.position,
        listed.editorial_summary,
    )
    eating = listed.types if visit is RESTAURANT else []
    diets = [diet for name in listed.types for diet in _DIETS.get(name, ())]
    providers = (each.provider[:_MAX_NAME] for each in listed.attributions if each.provider)
    return Experience(
        id=offer_id("x", GOOGLE_PLACES, place_id, listed.id),
        receipt=Receipt(source=GOOGLE_PLACES, estimated=True),
        link=link_to(listed.name, listed.id),
        reference=listed.id,
        remarks=(listed.closure,) if listed.closure else (),
        name=listed.name,
        description=summary.text if len(summary.text) <= _MAX_SUMMARY else "",  # it may not be cut short
        category=visit.category,
        place_id=place_id,
        position=position,
        interests=interests_of(visit, listed.types),
        prominence=1 + sum(listed.user_rating_count >= least for least in _REVIEWS_FOR_PROMINENCE),
        minutes=visit.minutes,
        price=_typical_price(listed.price_range),
        opening_hours=NEVER if listed.closure else osm_hours(listed.regular_opening_hours.periods),
        rating=listed.rating,
        indoor=visit.indoor,
        step_free=listed.accessibility_options.wheelchair_accessible_entrance,
        day_trip=bool(town and position and town.position.km_to(position) > DAY_TRIP_KM),
        diets=tuple(dict.fromkeys([Diet.VEGETARIAN, *diets] if listed.serves_vegetarian_food else diets)),
        cuisines=tuple(
            name.removesuffix("_restaurant").replace("_", " ")
            for name in eating
            if name.endswith("_restaurant") and name not in _DIETS
        ),
        credits=tuple(dict.fromkeys((CREDIT, *providers))),
    )


def _typical_price(prices: _PriceRange) -> Money | None:
    """The middle of the range, or its foot where it has no top."""
    low, high = prices.start_price, prices.end_price or prices.start_price
    if not (low and high and high.units and low.currency_code == high.currency_code):
        return None
    middle = Decimal(low.units + high.units) / 2
    return Money(middle, low.currency_code) if is_currency(low.currency_code) else None
