"""Drafting a whole trip: search side by side, choose everything together, then schedule the days."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from providers.money import Money
from providers.results import Status
from trips.planning import words
from trips.planning.brief import Need
from trips.planning.budget import budget_of
from trips.planning.choice import Chooser
from trips.planning.gaps import Gap
from trips.planning.legs import following_transport, leg_number
from trips.planning.market import Market
from trips.planning.matching import is_named
from trips.planning.needs import Search, is_travellers_own, passages, sight_queries, stay_query
from trips.planning.plan import Kind, Plan
from trips.planning.schedule import schedule
from trips.planning.settle import settle
from trips.planning.transfers import with_transfers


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
    earlier = [
        i for i in plan.of_kind(Kind.FLIGHT, Kind.GROUND, Kind.STAY) if i.transfer or not is_travellers_own(i)
    ]
    bare = with_transfers(
        following_transport(plan.without(item for item in earlier if not item.is_fixed)), search
    )
    market = Market(bare, () if afresh else earlier, search, now)
    open_passages = passages(bare, search)
    stays = [stay_query(bare, stop) for stop in bare.stops]
    market.fetch([*(passage.flights for passage in open_passages), *stays, *sight_queries(bare)])
    choice, gaps = Chooser(market, open_passages).choose()

    chosen = settle(following_transport(bare.with_items(*choice.parts)))
    scheduled = settle(schedule(chosen, market.experiences, afresh=afresh))
    if budget_of(scheduled).is_over and not afresh and any(item.is_activity for item in plan.items):
        # Sights picked when there was more money have to give way.
        scheduled = settle(schedule(chosen, market.experiences, afresh=True))
    return Draft(scheduled, tuple(gaps), tuple(_notes(plan, scheduled, market)))


def _notes(before: Plan, after: Plan, market: Market) -> Iterator[str]:
    for query in sight_queries(after):
        result = market.results[query]
        if result.status is Status.FAILED:
            yield f"I couldn't search sights in {query.place.name}. {result.problem}"
        elif result.status is Status.EMPTY:
            yield f"I have no sights for {query.place.name} yet, so those days are open: add places by name."
    for planned, stop in zip(before.stops, after.stops, strict=True):
        if planned.arrive != stop.arrive:
            nights = words.count(stop.nights, "night")
            yield f"Your first night in {stop.place.name} is {words.day(stop.arrive)}, which makes {nights}."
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
        yield "Tell me the airports and times of your flights, and I'll fit the days around them."
