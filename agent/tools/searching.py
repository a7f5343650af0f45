"""Tools that look for options and show them as cards. They change nothing."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from agent.tools import views
from agent.tools.arguments import SearchExperiences, SearchFlights, SearchGround, SearchStays
from agent.tools.base import Card, ToolContext, ToolResult, tool
from providers.places import Place
from providers.queries import ExperienceQuery, Query, StayQuery
from providers.results import Status
from providers.sources.registry import is_available
from trips import listings
from trips.listings import SHOWN_AT_FIRST, Candidate
from trips.planning import summary, words
from trips.planning.brief import Need
from trips.planning.briefing import money_of, open_question
from trips.planning.edits import require_stops, stop_numbered, stop_on
from trips.planning.legs import Leg, flight_query, ground_query, is_home_leg, legs_of
from trips.planning.needs import from_the_guide, query_for_nights
from trips.planning.plan import Plan, PlanError, Question
from trips.planning.provenance import source_name
from trips.planning.search_words import name_of, remarks_of, title_of
from trips.ranking import Order

NAMED_IN_REPLY = 3


@tool("Searching flights", lists=True)
def search_flights(context: ToolContext, arguments: SearchFlights) -> ToolResult:
    """Flights for one of the trip's legs, for its party. The way out and the way home are one ticket."""
    plan = _wanting(context.plan, cabin=arguments.cabin, nonstop=arguments.nonstop)
    legs = [_leg(plan, arguments.leg)]
    if is_home_leg(plan, arguments.leg):
        legs = [leg for leg in legs_of(plan) if is_home_leg(plan, leg.number)]
    if plan.brief.requirements.no_flying:
        raise PlanError("The brief says no flying. Change that first to search flights.")
    legs[0] = replace(legs[0], day=arguments.depart or legs[0].day)
    if len(legs) > 1 and arguments.back:
        legs[1] = replace(legs[1], day=arguments.back)
    if legs[0].day < context.today or legs[-1].day < legs[0].day:
        raise PlanError("Flights can't leave in the past, or return before they leave.")
    return _shown(context, flight_query(plan, legs), plan, arguments.sort)


@tool("Looking at trains, buses and roads", lists=True)
def search_ground(context: ToolContext, arguments: SearchGround) -> ToolResult:
    """Train, bus, car and ferry for one leg, with estimated lengths and fares and no departure times."""
    leg = _leg(context.plan, arguments.leg)
    return _shown(
        context, ground_query(context.plan, leg.origin, leg.destination, leg.day), context.plan, "best"
    )


@tool("Searching stays", lists=True)
def search_stays(context: ToolContext, arguments: SearchStays) -> ToolResult:
    """Places to stay at one stop, for its nights and enough rooms for the party."""
    plan, ceiling = context.plan, arguments.max_nightly
    stop = stop_numbered(plan, arguments.stop)
    if plan.brief.lodging is not Need.SEARCH:
        raise PlanError("The brief says that no stay is to be searched for. Change that first.")
    plan = _wanting(
        plan,
        amenities=tuple(dict.fromkeys((*plan.brief.requirements.amenities, *arguments.amenities))),
        min_stars=arguments.min_stars,
        nightly_ceiling=money_of(ceiling, plan.currency, plan.brief.party.size) if ceiling else None,
    )
    query = query_for_nights(plan, stop, stop.arrive, stop.depart)
    if query is None:
        raise PlanError(f"The trip has no night in {stop.place.name} to search for.")
    if arguments.name:
        query = replace(query, name=arguments.name, amenities=())
        quoted, listed = context.searches([query, from_the_guide(query)], listed=False)
        if quoted.status is Status.EMPTY and listed.offers:
            query = from_the_guide(query)
    elif arguments.without_prices:
        query = from_the_guide(query)
        if not is_available(query):
            raise PlanError("No guide is switched on here, so I can't list real places to sleep.")
    return _shown(context, query, plan, arguments.sort)


@tool("Searching things to do", lists=True)
def search_experiences(context: ToolContext, arguments: SearchExperiences) -> ToolResult:
    """Sights, restaurants and activities at one stop. It works before the trip has dates."""
    plan = context.plan
    place: object
    if arguments.day:
        place = stop_on(plan, arguments.day).place
    elif plan.stops:
        place = stop_numbered(plan, arguments.stop or 1).place
    else:
        towns = [wanted.place for wanted in plan.brief.destinations if wanted.place.is_base]
        place = towns[min(arguments.stop or 1, len(towns)) - 1] if towns else None
    if not isinstance(place, Place):
        raise Question("Which town shall I look in?")
    query = ExperienceQuery(place=place, text=arguments.text or "")
    return _shown(context, query, plan, "distance" if arguments.near_stay else "best")


def _leg(plan: Plan, number: int) -> Leg:
    require_stops(plan)
    if is_home_leg(plan, number) and plan.brief.transport is not Need.SEARCH:
        state = "already arranged" if plan.brief.transport is Need.ARRANGED else "not needed"
        raise PlanError(
            f"The brief says that travel there and back is {state}. Change that first to search it."
        )
    if is_home_leg(plan, number) and plan.brief.origin is None:
        raise Question(open_question(plan))
    legs = {leg.number: leg for leg in legs_of(plan)}
    if number not in legs:
        raise PlanError(
            f"The trip has no leg {number}. It has: {'; '.join(f'{n}, {legs[n]}' for n in legs) or 'none'}."
        )
    return legs[number]


def _wanting(plan: Plan, **stated: Any) -> Plan:
    """The plan with these requirements, for this search alone."""
    given = {name: value for name, value in stated.items() if value is not None}
    return replace(plan, brief=replace(plan.brief, requirements=replace(plan.brief.requirements, **given)))


def _shown(context: ToolContext, query: Query, plan: Plan, order: Order) -> ToolResult:
    found = context.searches.show(query, plan, order)
    options = listings.candidates(found.offers, query, plan)
    heading = f"{title_of(query)}. {found.summary}"
    if (
        found.result.status is Status.EMPTY
        and isinstance(query, StayQuery)
        and query.name
        and found.result.synthetic
    ):
        heading += " Sample stays are all fictional, so no real hotel is among them."
    if options and not options[0].suits:
        heading += f" None meets your requirements. {options[0].doubts[0].message}"
    data = {
        "status": found.result.status.value,
        "found": len(found.result.offers),
        "sample_prices": found.result.synthetic,
        "source": source_name(found.result.source),
        "options": [views.option(option) for option in options[:SHOWN_AT_FIRST]],
    }
    lines = [_line(option) for option in options[:NAMED_IN_REPLY]]
    told = summary.paragraphs(
        heading, lines, " ".join(remarks_of(found.result)), _on_savings(options) if order == "price" else ""
    )
    return ToolResult(told, data, cards=(Card(kind="listing", id=str(found.listing_id)),))


def _line(option: Candidate) -> str:
    price = "price unknown" if option.cost is None else str(option.cost) if option.cost.amount else "free"
    if option.selected:
        price += ", in your trip now"
    elif option.difference and option.difference.amount:
        price += f", {abs(option.difference)} {'more' if option.difference.amount > 0 else 'less'} than now"
    return f"{name_of(option.offer)}: {price}"


def _on_savings(options: Sequence[Candidate]) -> str:
    compared = [option.difference.amount for option in options if option.difference]
    cheaper = sum(difference < 0 for difference in compared)
    if not compared:
        return ""
    if not cheaper:
        return "Nothing here is cheaper than what you already have."
    return f"{words.count(cheaper, 'option is', 'options are')} cheaper than what you have."
