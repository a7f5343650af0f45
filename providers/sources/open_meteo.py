"""Daily forecasts from Open-Meteo, which needs no key."""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from providers import outbound
from providers.facts import DayForecast
from providers.geo import Position
from providers.queries import ForecastQuery
from providers.sources.base import SourceError

CREDIT = "Weather data by Open-Meteo.com"
CREDIT_LINK = "https://open-meteo.com/"
DAYS_REACHED = 16  # today included

_LIKELY = 50  # per cent
_MORE_THAN_A_SPRINKLE = 2  # millimetres in the day
_VARIABLES = (
    "weather_code",
    "temperature_2m_max",
    "temperature_2m_min",
    "precipitation_probability_max",
    "precipitation_sum",
)
# WMO codes. A day's code is the worst of its hours.
_DRY_ENOUGH = {
    0: "Clear",
    1: "Mainly clear",
    2: "Partly cloudy",
    3: "Overcast",
    **dict.fromkeys((45, 48), "Fog"),
    **dict.fromkeys((51, 53), "Drizzle"),
    77: "Snow grains",
}
_WET = {
    55: "Heavy drizzle",
    **dict.fromkeys((56, 57), "Freezing drizzle"),
    61: "Light rain",
    63: "Rain",
    65: "Heavy rain",
    **dict.fromkeys((66, 67), "Freezing rain"),
    71: "Light snow",
    73: "Snow",
    75: "Heavy snow",
    80: "Light showers",
    81: "Showers",
    82: "Heavy showers",
    **dict.fromkeys((85, 86), "Snow showers"),
    95: "Thunderstorms",
    **dict.fromkeys((96, 99), "Thunderstorms with hail"),
}
_SUMMARIES = _DRY_ENOUGH | _WET
_UNREADABLE = "Open-Meteo's answer couldn't be read."


class OpenMeteo:
    name = "open_meteo"
    synthetic = False

    def search(self, query: ForecastQuery) -> Sequence[DayForecast]:
        return _forecast(query.place.id, query.place.position, DAYS_REACHED)

    def probe(self) -> str:
        days = _forecast("", Position(51.48, 0), 1)
        if not days:
            raise SourceError("Open-Meteo answered with no forecast.")
        return f"Greenwich on {days[0].day}: {days[0].summary or 'conditions unknown'}"


def _forecast(place_id: str, position: Position, days: int) -> list[DayForecast]:
    # A count of days, because an end date that is one day too far fails the whole request.
    params = {
        "latitude": f"{position.lat:.4f}",
        "longitude": f"{position.lon:.4f}",
        "daily": ",".join(_VARIABLES),
        "timezone": "auto",
        "forecast_days": days,
    }
    reply = outbound.request("open_meteo", "GET", "/v1/forecast", params=params)
    if reply.status == 429:
        raise SourceError("Open-Meteo is getting too many requests from this server. Try again later.")
    if reply.status != 200:
        raise SourceError(f"Open-Meteo refused the request (status {reply.status}).")
    try:
        daily = reply.json()["daily"]
        dates = [date.fromisoformat(day) for day in daily["time"]]
    except (KeyError, TypeError, ValueError):
        raise SourceError(_UNREADABLE) from None
    if not any(isinstance(daily.get(name), list) for name in _VARIABLES):
        raise SourceError(_UNREADABLE)
    return [found for index, day in enumerate(dates[:days]) if (found := _day(place_id, day, daily, index))]


def _day(place_id: str, day: date, daily: Mapping[str, Any], index: int) -> DayForecast | None:
    code, high, low, chance, millimetres = (_number(daily.get(name), index) for name in _VARIABLES)
    if all(value is None for value in (code, high, low, chance)):
        return None
    falls = code in _WET if millimetres is None else millimetres >= _MORE_THAN_A_SPRINKLE
    return DayForecast(
        place_id=place_id,
        day=day,
        summary="" if code is None else _SUMMARIES.get(int(code), ""),
        high=high,
        low=low,
        rain_chance=None if chance is None else round(chance),
        wet=falls and (chance is None or chance >= _LIKELY),
    )


def _number(column: Any, index: int) -> float | None:
    value = column[index] if isinstance(column, list) and index < len(column) else None
    return float(value) if isinstance(value, int | Decimal) and -10_000 < value < 10_000 else None
