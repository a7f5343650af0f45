"""From the ranking to the few places that are shown. Pricing is slow, so only the likely ones are priced."""

from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from functools import cache
from statistics import mean
from typing import Literal

from providers.atlas.sights import starter_cities
from providers.places import Place
from providers.sources import registry
from trips.destinations.estimates import Idea, estimate
from trips.destinations.ranking import SHORT_FLIGHT_HOURS, Candidate, Wish, bearable_hours, rank
from trips.planning.brief import Brief
from trips.planning.plan import Plan

FEWEST, MOST = 3, 5
PRICED_BY_RANK, PRICED_BY_COST = 8, 5
CONNECTION_HOURS = 2

Refinement = Literal["different", "cheaper", "closer"]


def nights_of(brief: Brief) -> int:
    return (brief.end - brief.start).days if brief.start and brief.end else brief.nights or 0


def lacks_sights(place: Place) -> bool:
    """Whether a trip there is sure to have empty days."""
    return has_only_bundled_sights() and place not in starter_cities()


def has_only_bundled_sights() -> bool:
    return registry.LOCAL.issuperset(registry.names_for("experiences"))


def shortlist(
    plan: Plan,
    wish: Wish,
    now: datetime,
    refine: Refinement | None = None,
    last: Sequence[Idea] = (),
    seen: Collection[str] = (),
    *,
    bundled_sights_only: bool,
) -> list[Idea]:
    """Those that fit the budget, or else the cheapest. The brief has an origin, a start and a length."""
    brief, nights = plan.brief, nights_of(plan.brief)
    if not (isinstance(brief.origin, Place) and brief.start):
        return []
    ranked = rank(
        wish, brief, brief.origin, brief.start.month, nights, bundled_sights_only=bundled_sights_only
    )
    if refine == "different":
        ranked = [each for each in ranked if each.profile.place.id not in seen]
    elif refine:
        ranked.sort(key=lambda each: each.dollars if refine == "cheaper" else each.hours)
    improves = _improvement(refine, last, plan)
    price = cache(lambda place: estimate(plan, place, now))
    longest = 60 * (
        SHORT_FLIGHT_HOURS + 0.5 if wish.short_flight else bearable_hours(nights) + CONNECTION_HOURS
    )
    fitting: list[Idea] = []
    tiring: list[Idea] = []
    dear: list[Idea] = []
    over_budget: list[Idea] = []
    for poor_season, enough in ((False, MOST), (True, FEWEST)):
        for candidate in _likely([each for each in ranked if bool(each.climate.caution) == poor_season]):
            if len(fitting) >= enough or (poor_season and len(fitting) + len(tiring) >= enough):
                break
            idea = price(candidate.profile.place)
            if idea is None or not improves(idea):
                continue
            if not idea.fits:
                dear.append(idea)
            elif (idea.minutes or 0) <= longest:
                fitting.append(idea)
            elif not wish.short_flight:
                tiring.append(idea)
        over_budget = over_budget or [*dear]  # a poor season isn't worth going over the budget for
    found = [*fitting, *tiring[: max(0, FEWEST - len(fitting))]]
    if refine in ("cheaper", "closer"):
        found.sort(key=lambda idea: idea.low.amount if refine == "cheaper" else idea.minutes or 0)
    return [*found, *sorted(over_budget, key=lambda idea: idea.low)[: max(0, FEWEST - len(found))]]


def _likely(ranked: Sequence[Candidate]) -> list[Candidate]:
    rest = sorted(ranked[PRICED_BY_RANK:], key=lambda each: each.dollars)
    return [*ranked[:PRICED_BY_RANK], *rest[:PRICED_BY_COST]]


def _improvement(refine: Refinement | None, last: Sequence[Idea], plan: Plan) -> Callable[[Idea], bool]:
    """Cheaper and closer are measured against the average of the last list."""
    costs = [cost.amount for idea in last if (cost := plan.convert(idea.low))]
    if refine == "cheaper" and costs:
        return lambda idea: idea.low.amount < mean(costs)
    if refine == "closer" and last:
        return lambda idea: (idea.minutes or 0) < mean(each.minutes or 0 for each in last)
    return lambda idea: True
