"""Typical weather by month, and what places are good for: model-written. See docs/using/destinations.md."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from providers import atlas
from providers.places import Place
from providers.queries import Interest

SAME_CLIMATE_KM = 40
WET_MM = 150
SCORCHING = 37
_FAHRENHEIT_TERRITORIES = ("US", "PR", "BS", "BZ", "KY", "PW", "LR")


@dataclass(frozen=True)
class Climate:
    high: int  # °C
    low: int
    rain: int  # mm in the month
    storms: bool = False  # the season of hurricanes, typhoons or cyclones

    @property
    def caution(self) -> str:
        """Why this is a poor time to go, if it is."""
        if self.storms:
            return "tropical storm season"
        if self.rain >= WET_MM:
            return "rainy season"
        return "extreme heat" if self.high >= SCORCHING else ""

    @property
    def wetness(self) -> str:
        return "mostly dry" if self.rain < 40 else "some rain" if self.rain < 100 else "frequent rain"

    def in_words(self, locale: str) -> str:
        return (
            f"highs of {degrees(self.high, locale)}, lows of {degrees(self.low, locale)}, "
            f"{self.wetness} ({rainfall(self.rain, locale)})" + (f", {self.caution}" if self.caution else "")
        )


@dataclass(frozen=True)
class Profile:
    place: Place
    regions: frozenset[str]
    interests: frozenset[Interest]
    is_city: bool
    tagline: str
    months: tuple[Climate, ...]  # January first


def typical(place: Place, month: int) -> Climate | None:
    """None for a place that isn't bundled, or beside one that is."""
    near = min(profiles(), key=lambda profile: profile.place.position.km_to(place.position))
    is_there = place.is_base and near.place.position.km_to(place.position) <= SAME_CLIMATE_KM
    return near.months[month - 1] if is_there else None


def degrees(celsius: int, locale: str) -> str:
    return f"{round(celsius * 1.8 + 32)} °F" if locale.endswith(_FAHRENHEIT_TERRITORIES) else f"{celsius} °C"


def rainfall(millimetres: int, locale: str) -> str:
    return f"{millimetres / 25.4:.1f} in" if locale.endswith(_FAHRENHEIT_TERRITORIES) else f"{millimetres} mm"


@cache
def profiles() -> tuple[Profile, ...]:
    lines = Path(__file__).with_name("climate.psv").read_text(encoding="utf-8").splitlines()
    return tuple(_profile(line) for line in lines if not line.startswith("#"))


def _profile(line: str) -> Profile:
    name, regions, tags, tagline, *figures = line.split("|")
    match = atlas.find(name, typos=False)
    if match is None:
        raise LookupError(f"The atlas doesn't know {name}, which climate.psv lists.")
    highs, lows, rain, storms = ([int(figure) for figure in part.split()] for part in figures)
    months = zip(range(1, 13), highs, lows, rain, strict=True)
    return Profile(
        place=match.place,
        regions=frozenset(regions.split()),
        interests=frozenset(Interest(tag) for tag in tags.split() if tag != "city"),
        is_city="city" in tags.split(),
        tagline=tagline,
        months=tuple(Climate(high, low, wet, month in storms) for month, high, low, wet in months),
    )
