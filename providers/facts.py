"""What a source can tell besides offers."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from providers.money import Money
from providers.rates import Rate


@dataclass(frozen=True, kw_only=True)
class Remark:
    """Something that the traveller should know about a result, such as what it leaves out."""

    kind: Literal["remark"] = "remark"
    text: str


@dataclass(frozen=True, kw_only=True)
class PriceInsight:
    """How a route's fares stand against what is usual."""

    kind: Literal["price_insight"] = "price_insight"
    level: str  # the source's word: "low", "typical", "high"
    typical_low: Money | None
    typical_high: Money | None


@dataclass(frozen=True, kw_only=True)
class DayForecast:
    kind: Literal["forecast"] = "forecast"
    place_id: str
    day: date
    summary: str  # such as "Light rain"
    high: float | None  # °C
    low: float | None
    rain_chance: int | None  # per cent
    wet: bool  # enough to prefer being indoors


@dataclass(frozen=True, kw_only=True)
class RateTable:
    kind: Literal["rates"] = "rates"
    rates: tuple[Rate, ...]


@dataclass(frozen=True, kw_only=True)
class WebPage:
    """Untrusted text from the web."""

    kind: Literal["web_page"] = "web_page"
    title: str
    url: str
    excerpt: str


Fact = Remark | PriceInsight | DayForecast | RateTable | WebPage
