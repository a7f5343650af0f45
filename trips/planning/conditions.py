"""What changes by the day and bears on a plan: exchange rates and the weather."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date, timedelta

from providers.facts import DayForecast, RateTable
from providers.places import Place
from providers.queries import ForecastQuery
from providers.rates import Rates
from providers.results import Result
from trips.planning.plan import Plan

FORECAST_REACH = timedelta(days=15)


def forecast_queries(plan: Plan, today: date) -> list[ForecastQuery]:
    """For the stops that a forecast reaches."""
    near = (stop for stop in plan.stops if stop.arrive <= today + FORECAST_REACH and today <= stop.depart)
    return [
        ForecastQuery(place=place)
        for place in dict.fromkeys(s.place for s in near)
        if isinstance(place, Place)
    ]


def forecasts_in(results: Iterable[Result]) -> list[DayForecast]:
    return [fact for result in results for fact in result.facts if isinstance(fact, DayForecast)]


def wet_days(results: Iterable[Result]) -> set[tuple[str, date]]:
    return {(forecast.place_id, forecast.day) for forecast in forecasts_in(results) if forecast.wet}


def with_rates(plan: Plan, results: Iterable[Result], *, renew: bool) -> Plan:
    """Today's rates. Unless they are to be renewed, those that the plan already uses stay as they were."""
    tables = (fact for result in results for fact in result.facts if isinstance(fact, RateTable))
    live = tuple(rate for table in tables for rate in table.rates)
    return replace(plan, rates=Rates((*live, *plan.rates.kept) if renew else (*plan.rates.kept, *live)))
