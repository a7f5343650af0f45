"""Drafting a whole trip: search side by side, choose everything together, then schedule the days."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal

from providers.money import Money
from providers.offers import GroundOffer
from providers.queries import Mode, Query, RatesQuery
from providers.results import Status
from trips.planning import words
from trips.planning.brief import Need
from trips.planning.budget import budget_of
from trips.planning.choice import Chooser
from trips.planning.conditions import forecast_queries, wet_days, with_rates
from trips.planning.gaps import Gap
from trips.planning.legs import following_transport, ground_query, leg_number
from trips.planning.market import Market
from trips.planning.matching import is_named
from trips.planning.needs import (
    Search,
    from_the_guide,
    is_travellers_own,
    passages,
    sight_queries,
    stay_query,
)
from trips.planning.plan import Kind, Plan
from trips.planning.prices import with_stated_price
from trips.planning.proposed_stops import without_empty_towns
from trips.planning.savings import savings
from trips.planning.schedule import schedule
from trips.planning.search_words import caveats_of
from trips.planning.settle import settle
from trips.planning.taste import taste_behind
from trips.planning.transfers import long_way_to_the_airport, with_transfers

HEADROOM = Decimal("0.05")
FEWER_TICKETS = "I left out sights to save their tickets. Name any that you must see, or raise the budget."


@dataclass(frozen=True)
class Draft:
    """Where nothing fits the budget, `plan` is the cheapest trip that meets the requirements."""

    plan: Plan
    gaps: tuple[Gap, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def shortfall(self) -> Money | None:
        budget = budget_of(self.plan)
        return abs(budget.remaining) if budget.remaining and budget.is_over else None

    @property
    def fits(self) -> bool:
        return not self.gaps and not self.shortfall


def draft(plan: Plan, search: Search, now: datetime, *, afresh: bool = False) -> Draft:
    """Fill a plan that has stops. What is fixed or the traveller's own stays; the rest stays if it can."""
    if not plan.of_kind(Kind.STAY, Kind.VISIT):
        plan = without_empty_towns(plan, search, now.date())
    bookable = plan.of_kind(Kind.FLIGHT, Kind.GROUND, Kind.STAY)
    earlier = [item for item in bookable if not is_travellers_own(with_stated_price(item, plan))]
    bare = with_transfers(following_transport(_with_fares_for_party(plan.without(earlier), search)), search)
    market = Market(bare, () if afresh else earlier, search, now)
    open_passages = passages(bare, search, market.earlier)
    stays = [stay_query(bare, stop) for stop in bare.stops]
    extras: list[Query] = [
        *(from_the_guide(query) for query in stays if query),
        *forecast_queries(bare, now.date()),
    ]
    flights = [passage.flights for passage in open_passages]
    market.fetch([*flights, *stays, *sight_queries(bare), *extras, RatesQuery()])
    bare = market.plan = with_rates(bare, market.results.values(), renew=not plan.items)

    budget = plan.brief.budget
    # A first draft leaves a little over if it can, so that the first thing added doesn't break the budget.
    ceilings = [budget * (1 - HEADROOM), budget] if budget and not plan.items else [budget]
    choice = Chooser(market, open_passages).choose(ceilings)
    chosen = following_transport(bare.with_items(*choice.items))
    limited = replace(settle(chosen), brief=replace(chosen.brief, budget=choice.ceiling), rates=bare.rates)
    given_up = savings(limited)
    limited = limited.without(given_up)
    wet = wet_days(market.results.values())
    days = schedule(limited, market.experiences, afresh=afresh, wet=wet, taste=taste_behind(search))
    scheduled = settle(replace(days, brief=chosen.brief, rates=bare.rates))
    is_thriftier = {item.id for item in given_up} - {item.id for item in scheduled.items}
    notes = [*[FEWER_TICKETS] * bool(is_thriftier), *_notes(plan, scheduled, market)]
    return Draft(scheduled, choice.gaps, tuple(notes))


def _with_fares_for_party(plan: Plan, search: Search) -> Plan:
    """A pinned leg over land keeps its time, but its estimate must be for the party as it now is."""
    for leg in plan.of_kind(Kind.GROUND):
        old = leg.offer
        if isinstance(old, GroundOffer) and old.party != plan.brief.party and not leg.booked:
            (result,) = search([ground_query(plan, old.origin, old.destination, old.day)], listed=False)
            for way in result.offers:
                if isinstance(way, GroundOffer) and way.mode is old.mode:
                    plan = plan.with_items(replace(leg, offer=way, price=way.price))
    return plan


def _notes(before: Plan, after: Plan, market: Market) -> Iterator[str]:
    sights = {query.place.name: market.results[query] for query in sight_queries(after)}
    if bare := [name for name, result in sights.items() if result.status is Status.EMPTY]:
        yield f"I have no sights for {words.listing(bare)} yet, so those days are open: add places by name."
    yield from caveats_of(market.results.values())
    for planned, stop in zip(before.stops, after.stops, strict=True):
        if planned.arrive != stop.arrive:
            nights = words.count(stop.nights, "night")
            yield f"Your first night in {stop.place.name} is {words.day(stop.arrive)}, which makes {nights}."
    for leg in after.of_kind(Kind.GROUND):
        if leg.first_day != leg.last_day and leg.mode is Mode.CAR:
            yield f"{leg.title} is too long for one day. Rest stops and beds on the way are not counted."
    yield from long_way_to_the_airport(after)
    for name in after.brief.requirements.must_see:
        if not any(is_named(item, name) for item in after.items):
            known = any(is_named(sight, name) for sight in market.experiences)
            yield (
                f"I found no time for {name}."
                if known
                else f"I couldn't find “{name}” among the sights I know."
            )
    if after.brief.transport is Need.ARRANGED and not any(
        leg_number(item, after) == 1 for item in after.items
    ):
        yield (
            "Your own travel there and back isn't in the total. "
            "Tell me where and when you arrive and leave, and I'll fit the days around it."
        )
    if after.brief.lodging is Need.ARRANGED and not after.of_kind(Kind.STAY):
        yield "You have your own place to stay, so the total has none. Tell me its name to add it."
