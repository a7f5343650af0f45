"""What a trip to a place would roughly cost: a draft on sample prices, with no sights and no paid search."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from providers.atlas.costs import price_level
from providers.money import Money
from providers.offers import FlightOffer, GroundOffer
from providers.places import Place
from providers.queries import Query
from providers.results import Result, Status
from providers.sources.overland import Overland
from providers.sources.sample import SampleFlights, SampleStays
from trips.planning.brief import Destination
from trips.planning.budget import budget_of
from trips.planning.dating import dated
from trips.planning.draft import draft
from trips.planning.legs import leg_number
from trips.planning.plan import Plan

MARGIN = Decimal("0.08")  # either way: the sights sway which stay a full draft chooses
TICKETS_A_DAY = 25  # US dollars for one person at most, where the price level is 1
_SOURCES: dict[str, Any] = {"flights": SampleFlights(), "stays": SampleStays(), "ground": Overland()}


@dataclass(frozen=True, kw_only=True)
class Idea:
    """A place as it was suggested."""

    place: Place
    start: date
    low: Money  # for the whole party
    high: Money
    fits: bool  # the budget, if there is one
    minutes: int | None = None  # of the journey there, where Voyager is to find one
    mode: str = ""
    stops: int = 0


def estimate(plan: Plan, place: Place, now: datetime) -> Idea | None:
    """None where no journey or stay meets the requirements."""
    brief = replace(plan.brief, destinations=(Destination(place=place),))
    bare = dated(Plan(brief=brief, home_currency=plan.home_currency, rates=plan.rates), now.date())
    drafted = draft(bare, _on_samples, now)
    if drafted.gaps:
        return None
    total, fits = budget_of(drafted.plan).total, not drafted.shortfall
    days = sum(stop.nights for stop in bare.stops) * brief.party.size
    tickets = drafted.plan.convert(Money(TICKETS_A_DAY * days * price_level(place), "USD"))
    low, high = total * (1 - MARGIN), total * (1 + MARGIN)
    if not fits:
        low = total  # already the cheapest, and it buys no tickets
    elif tickets:
        high += tickets
    low, high = low.rounded(2, down=True), high.rounded(2)
    if brief.budget:
        high = min(high, brief.budget) if fits else high
        low = low if fits or brief.budget < low else total.rounded(4)
    idea = Idea(place=place, start=bare.brief.start or now.date(), low=low, high=max(low, high), fits=fits)
    for item in drafted.plan.items:
        if item.is_transport and leg_number(item, drafted.plan) == 1:
            if isinstance(item.offer, FlightOffer):
                out = item.offer.journeys[0]
                minutes = int((out.arrives - out.departs).total_seconds() // 60)
                return replace(idea, minutes=minutes, mode="flight", stops=len(out.segments) - 1)
            if isinstance(item.offer, GroundOffer):
                return replace(idea, minutes=item.offer.minutes, mode=item.offer.mode.value)
    return idea


def _on_samples(queries: Sequence[Query], *, listed: bool = True) -> list[Result]:
    return [_sample(query) for query in queries]


def _sample(query: Query) -> Result:
    result = Result.unasked(query)
    if query.kind not in _SOURCES or getattr(query, "unquoted", False):
        return result
    offers = tuple(_SOURCES[query.kind].search(query))
    return replace(result, status=Status.FOUND if offers else Status.EMPTY, offers=offers)
