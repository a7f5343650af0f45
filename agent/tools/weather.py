"""The tool that tells the weather."""

from datetime import timedelta

from agent.tools.arguments import Nothing
from agent.tools.base import ToolContext, ToolResult, tool
from providers.facts import DayForecast
from providers.places import Place
from providers.queries import ForecastQuery
from providers.results import Result
from providers.sources import registry
from providers.sources.open_meteo import CREDIT, CREDIT_LINK, DAYS_REACHED
from trips.planning import summary, words
from trips.planning.plan import Stop, days_between

_REACH = timedelta(days=DAYS_REACHED - 1)


@tool("Checking the weather")
def get_weather(context: ToolContext, arguments: Nothing) -> ToolResult:
    """The forecast for the trip's days, as far as it reaches (16 days), or why there is none."""
    if not context.plan.stops:
        return ToolResult("I can look up the weather once the trip has a place and dates.")
    ahead = [stop for stop in context.plan.stops if stop.depart >= context.today]
    if not ahead:
        return ToolResult("The trip is over, so there is nothing to forecast.")
    if ahead[0].arrive > context.today + _REACH:
        return ToolResult(
            f"It's too early for a forecast for {ahead[0].place.name}: they reach {DAYS_REACHED} days ahead. "
            f"Ask again from {words.day(ahead[0].arrive - _REACH)}."
        )
    near = [stop for stop in ahead if stop.arrive <= context.today + _REACH]
    queries = {stop: ForecastQuery(place=stop.place) for stop in near if isinstance(stop.place, Place)}
    if not all(map(registry.is_available, queries.values())):
        return ToolResult("I can't look up the weather: this server is offline, or has forecasts turned off.")
    results = dict(zip(queries, context.searches(list(queries.values()), listed=False), strict=True))
    parts: list[str | list[str]] = []
    told: list[DayForecast] = []
    for stop in near:
        result = results.get(stop)
        days = _during(stop, result, context) if result else []
        if days:
            parts += [f"The forecast for {stop.place.name}:", [_line(day) for day in days]]
        elif result and not result.answered:
            parts.append(f"I couldn't get the forecast for {stop.place.name}. {result.problem}")
        else:
            parts.append(f"I have no forecast for {stop.place.name}.")
        told += days
    if told:
        last = max(day.day for day in told)
        if last < ahead[-1].depart:
            parts.append(f"There is no forecast yet for the days after {words.day(last)}.")
        parts.append(f"[{CREDIT}]({CREDIT_LINK})")
    wet = sorted({str(day.day) for day in told if day.wet})
    return ToolResult(summary.paragraphs(*parts), {"wet_days": wet} if told else {})


def _during(stop: Stop, result: Result, context: ToolContext) -> list[DayForecast]:
    days = days_between(max(stop.arrive, context.today), stop.depart)
    return [fact for fact in result.facts if isinstance(fact, DayForecast) and fact.day in days]


def _line(day: DayForecast) -> str:
    parts = [
        day.summary.lower(),
        "" if day.high is None else f"high {round(day.high)} °C ({round(day.high * 1.8 + 32)} °F)",
        "" if day.low is None else f"low {round(day.low)} °C ({round(day.low * 1.8 + 32)} °F)",
        "" if day.rain_chance is None else f"{day.rain_chance}% chance of rain or snow",
    ]
    return f"{words.day(day.day)}: {', '.join(filter(None, parts)) or 'unknown'}"
