"""Second thoughts about the towns proposed for a country or a region."""

from dataclasses import replace
from datetime import date
from itertools import takewhile

from providers.queries import ExperienceQuery
from providers.results import Status
from trips.planning import words
from trips.planning.dating import dated
from trips.planning.needs import Search
from trips.planning.plan import Plan, PlanError
from trips.planning.stops import towns_for

MOST_NIGHTS_A_STOP = 5  # any longer, and the other towns run out of sights instead


def without_empty_towns(plan: Plan, search: Search, today: date) -> Plan:
    """Longer in the best towns beats days with nothing in them. Towns or a count asked for stay."""
    wanted, *others = plan.brief.destinations or (None,)
    if not wanted or others or wanted.place.is_base or wanted.stop_count or len(plan.stops) < 3:
        return plan
    towns = [town.place for town in towns_for(plan.brief)]
    results = search([ExperienceQuery(place=town) for town in towns], listed=False)
    count = len(list(takewhile(lambda result: result.status is not Status.EMPTY, results)))
    if count == len(towns) or sum(stop.nights for stop in plan.stops) > count * MOST_NIGHTS_A_STOP:
        return plan
    told = f"{words.count(count, 'stop')}, as I have no sights for {towns[count].name}."
    brief = replace(plan.brief, destinations=(replace(wanted, stop_count=count),))
    brief = brief.assuming("destinations", f"{brief.assumptions.get('destinations', '')} {told}".strip())
    try:
        return dated(replace(plan, brief=brief), today)
    except PlanError:
        return plan
