"""The availability scout's tools. Their searches are listed, so the Compare tab shows every offer."""

from pydantic import Field

from agent.specialists.by_rule import Routine
from agent.tools.arguments import Nothing
from agent.tools.base import Card, ToolContext, ToolResult, tool
from providers import gateway
from providers.money import Money
from trips.nearby_days import NearbyDays
from trips.planning import flexible, gateways, summary, words
from trips.planning.edits import require_stops
from trips.planning.flexible import Part, Priced, State
from trips.planning.plan import Plan, PlanError
from trips.planning.updates import Arguments

AIRPORTS, DAYS = "nearby airports", "other days"

_NO_PRICE = {
    State.UNASKED: "not searched",
    State.FAILED: "the search failed",
    State.SPENT: "not searched, since the search quota is spent",
    State.EMPTY: "nothing found",
    State.UNSUITABLE: "nothing that meets your requirements",
    State.UNPRICED: "price unknown",
    State.EXPIRED: "the prices have expired",
}


class CompareDates(Arguments):
    days: int = Field(default=2, ge=1, le=flexible.MAX_SHIFT, description="How many days either way.")


def routine(task: str, plan: Plan) -> Routine:
    wanted = {AIRPORTS: "compare_airports", DAYS: "compare_dates"}
    return [(name, {}) for name in [wanted[w] for w in wanted if w in task.lower()] or wanted.values()]


@tool("Trying nearby airports", lists=True)
def compare_airports(context: ToolContext, arguments: Nothing) -> ToolResult:
    """The cheapest suitable fare from other airports near home, and to others near the destination."""
    plan, searches = context.plan, context.searches.unwatched()
    require_stops(plan)
    usual = gateways.main_ticket(plan, searches, context.today)
    others = gateways.detours(plan, usual)
    if not others:
        return ToolResult(f"There is no other sizeable airport within {gateways.REACH_KM} km of either end.")
    queries = [usual, *(other.query for other in others)]
    base, *parts = (
        flexible.cheapest(q, r, plan, context.now) for q, r in zip(queries, searches(queries), strict=True)
    )
    route = f"{'/'.join(usual.legs[0].origins)} to {'/'.join(usual.legs[0].destinations)}"
    lines = [f"Your airports, {route}: {_price(base)}"]
    lines += [
        f"{other}: {_price(p)}{_against(p.cost, base.cost)}" for other, p in zip(others, parts, strict=True)
    ]
    priced = [(part.cost, other) for other, part in zip(others, parts, strict=True) if part.cost]
    verdict, cards = "I couldn't compare other airports with yours.", []
    if priced and base.cost:
        cost, best = min(priced, key=lambda pair: pair[0].amount)
        verdict = "No other airport that I could price is cheaper."
        if cost < base.cost:
            verdict = f"{best.airport.name} ({best.airport.code}) is {base.cost - cost} cheaper."
            if gateway.is_cached(best.query):
                cards = [
                    Card(kind="listing", id=str(context.searches.show(best.query, plan, "price").listing_id))
                ]
    caveat = (
        f"These are the lowest suitable fares for everyone{_sample([base, *parts])}, "
        "without the cost of getting to or from the airport."
    )
    return ToolResult(summary.paragraphs(verdict, lines, caveat), cards=tuple(cards))


@tool("Trying other days", lists=True)
def compare_dates(context: ToolContext, arguments: CompareDates) -> ToolResult:
    """The whole trip moved a few days either way, priced at its cheapest suitable flights and stays."""
    require_stops(context.plan)
    trip = context.access.trip
    nearby = NearbyDays(trip, context.now)
    estimates = [each for each in nearby.estimates if each.reach <= arguments.days]
    if not estimates:
        obstacle = next((shift.obstacle for shift in nearby.shifts if shift.obstacle), "")
        raise PlanError(f"I can't compare other days for this trip. {obstacle}".strip())
    if not estimates[-1].compares:
        raise PlanError("Too little of the search quota is left to compare other days.")
    nearby.search(estimates[-1], context.searches)
    days = [
        day for day in NearbyDays(trip, context.now).prices() if abs(day.shift.days) <= estimates[-1].reach
    ]
    base = next(day.total for day in days if not day.shift.days)
    priced = [(day.total, day.shift) for day in days if day.total and day.shift.days]
    verdict = "I couldn't compare other days with yours."
    if priced and base:
        total, best = min(priced, key=lambda pair: pair[0].amount)
        verdict = (
            f"Going {best.label} is {base - total} cheaper."
            if total < base
            else "Yours are the cheapest of the dates that I could price."
        )
    parts = [part for day in days for part in day.parts]
    caveat = (
        f"These are the lowest suitable fares and stays together{_sample(parts)}. "
        "The Compare tab has every offer, and can move the trip."
    )
    return ToolResult(summary.paragraphs(verdict, [_day(day, base) for day in days], caveat))


def _day(day: Priced, base: Money | None) -> str:
    heading = f"{day.shift.label}, {words.span(day.shift.start, day.shift.end)}"
    if day.total:
        return f"{heading}: {day.total}{_against(day.total, base) if day.shift.days else ''}"
    missing = next((_price(part) for part in day.parts if not part.cost), _NO_PRICE[State.UNASKED])
    return f"{heading}: {day.shift.obstacle or missing}"


def _price(part: Part) -> str:
    return str(part.cost) if part.cost else _NO_PRICE[part.state]


def _against(cost: Money | None, base: Money | None) -> str:
    if not (cost and base):
        return ""
    return " (the same)" if cost == base else f" ({abs(cost - base)} {'less' if cost < base else 'more'})"


def _sample(parts: list[Part]) -> str:
    return ", on sample prices" if any(part.result and part.result.synthetic for part in parts) else ""
