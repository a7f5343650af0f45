"""The destination researcher's own tool, and its round of look-ups."""

from calendar import month_name
from collections.abc import Iterator

from babel.numbers import get_currency_name, get_territory_currencies
from django.utils import timezone

from agent.specialists.by_rule import Routine
from agent.tools.base import ToolContext, ToolResult, tool
from providers.atlas import airports_for, climate
from providers.atlas.sights import starter_sights
from providers.places import Place
from providers.sources.open_meteo import DAYS_REACHED
from trips.planning import summary, words
from trips.planning.briefing import find_place
from trips.planning.plan import Plan, Stop
from trips.planning.updates import Arguments, Name

ABOUT = "What to know about "
SIGHTS_NAMED = 5

_PLEASANT_HIGH = 24  # °C
_RAIN_A_DEGREE = 25  # mm in a month that put people off as much as one degree does


class DescribePlace(Arguments):
    place: Name


def routine(task: str, plan: Plan) -> Routine:
    name = task.removeprefix(ABOUT)
    questions = (f"Tell me about {name}", "How do I get around?", "What local food should I try?")
    calls: Routine = [
        ("describe_place", {"place": name}),
        *(("search_guides", {"question": question, "place": name}) for question in questions),
    ]
    if not (stop := _stop_named(name, plan)):
        return calls
    # Further off there is only the typical weather, which describe_place gives.
    has_forecast = (stop.arrive - timezone.localdate()).days < DAYS_REACHED
    forecast: Routine = [("get_weather", {})] if has_forecast else []
    return [*calls, ("get_holidays", {"place": name}), *forecast]


@tool("Looking up the basics")
def describe_place(context: ToolContext, arguments: DescribePlace) -> ToolResult:
    """A place's currency, time zone, airports, typical weather and best-known sights."""
    stop = _stop_named(arguments.place, context.plan)
    ours = [each.place for each in context.plan.stops if isinstance(each.place, Place)]
    place = stop.place if stop and isinstance(stop.place, Place) else find_place(arguments.place, ours).place
    currencies = (get_currency_name(code, locale="en") for code in get_territory_currencies(place.country))
    facts = [f"Money: {words.listing(currencies) or 'unknown'}"]
    if place.is_base:
        airports = words.listing(f"{airport.name} ({airport.code})" for airport in airports_for(place))
        facts += [f"Time zone: {place.zone.replace('_', ' ')}", f"Fly to: {airports}"]
    written = list(_seasons(place, stop, context.access.user.locale))
    if sights := sorted(starter_sights(place), key=lambda sight: -sight.prominence)[:SIGHTS_NAMED]:
        written.append(f"Best known for: {words.listing(sight.name for sight in sights)}")
    caveat = "Typical weather and sights are from Voyager's model-written tables." if written else ""
    return ToolResult(summary.paragraphs(f"{place.full_name}, in brief.", [*facts, *written], caveat))


def _seasons(place: Place, stop: Stop | None, locale: str) -> Iterator[str]:
    year = {month: usual for month in range(1, 13) if (usual := climate.typical(place, month))}
    if stop and year:
        yield f"Usual in {stop.arrive:%B}: {year[stop.arrive.month].in_words(locale)}"
    elif year:
        by_comfort = sorted(
            year, key=lambda m: abs(year[m].high - _PLEASANT_HIGH) + year[m].rain / _RAIN_A_DEGREE
        )
        for month in sorted(by_comfort[:2]):
            yield f"A good month for weather is {month_name[month]}: {year[month].in_words(locale)}"


def _stop_named(name: str, plan: Plan) -> Stop | None:
    return next((stop for stop in plan.stops if stop.place.name.casefold() == name.casefold()), None)
