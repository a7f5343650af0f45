"""Tools for what changes by the day: the weather and exchange rates."""

from datetime import timedelta
from decimal import Decimal

from pydantic import Field

from agent.tools.arguments import Nothing
from agent.tools.base import ToolContext, ToolResult, tool
from providers.atlas import climate
from providers.facts import DayForecast
from providers.money import Money
from providers.places import Place
from providers.queries import ForecastQuery, RatesQuery
from providers.results import Result
from providers.sources import registry
from providers.sources.open_meteo import CREDIT, CREDIT_LINK, DAYS_REACHED
from trips.planning import summary, words
from trips.planning.conditions import with_rates
from trips.planning.plan import PlanError, Stop, days_between
from trips.planning.updates import Arguments

_REACH = timedelta(days=DAYS_REACHED - 1)


@tool("Checking the weather")
def get_weather(context: ToolContext, arguments: Nothing) -> ToolResult:
    """The forecast for the trip's days, as far as it reaches (16 days), and typical weather beyond."""
    if not context.plan.stops:
        return ToolResult("I can look up the weather once the trip has a place and dates.")
    ahead = [stop for stop in context.plan.stops if stop.depart >= context.today]
    if not ahead:
        return ToolResult("The trip is over, so there is nothing to forecast.")
    if ahead[0].arrive > context.today + _REACH:
        too_early = (
            f"It's too early for a forecast for {ahead[0].place.name}: they reach {DAYS_REACHED} days ahead. "
            f"Ask again from {words.day(ahead[0].arrive - _REACH)}."
        )
        return ToolResult(summary.paragraphs(too_early, *_typical(ahead, context)))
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
    parts += _typical([stop for stop in ahead if stop.depart > context.today + _REACH], context)
    wet = sorted({str(day.day) for day in told if day.wet})
    return ToolResult(summary.paragraphs(*parts), {"wet_days": wet} if told else {})


class Conversion(Arguments):
    amount: Decimal = Field(default=Decimal(100), gt=0, lt=10**9)
    currency: str = Field(pattern=r"^[A-Z]{3}$")
    into: str = Field(pattern=r"^[A-Z]{3}$")


@tool("Converting")
def convert_money(context: ToolContext, arguments: Conversion) -> ToolResult:
    """An amount in another currency, with the rate's date and source."""
    latest = context.searches([RatesQuery()], listed=False) if registry.is_available(RatesQuery()) else []
    rates = with_rates(context.plan, latest, renew=True).rates
    used = rates.keeping((arguments.currency, arguments.into)).kept
    if unknown := {arguments.currency, arguments.into} - {rate.currency for rate in used}:
        raise PlanError(f"I have no exchange rate for {words.listing(sorted(unknown), 'or')}.")
    money = Money(arguments.amount, arguments.currency)
    used = tuple(rate for rate in used if rate.currency != "EUR") or used  # every rate is per euro
    day, sources = min(rate.as_of for rate in used), dict.fromkeys(rate.source for rate in used)
    return ToolResult(
        f"{money} is about {rates.convert(money, arguments.into)}, at the exchange rate of "
        f"{words.day(day)} {day.year} ({words.listing(sources)}). A bank or a card will give a little less."
    )


def _typical(stops: list[Stop], context: ToolContext) -> list[str | list[str]]:
    lines = [
        f"{stop.place.name} in {day:%B}: {month.in_words(context.access.user.locale)}"
        for stop in stops
        for day in (max(stop.arrive, context.today + _REACH), stop.depart)
        if isinstance(stop.place, Place) and (month := climate.typical(stop.place, day.month))
    ]
    return (
        ["Typical weather (model-written figures, not a forecast):", [*dict.fromkeys(lines)]] if lines else []
    )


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
