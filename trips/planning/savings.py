"""Which tickets to do without when a plan is over its budget."""

from providers.offers import Experience
from trips.planning.budget import budget_of
from trips.planning.landmarks import is_landmark
from trips.planning.matching import is_named
from trips.planning.plan import Item, Plan


def savings(plan: Plan, most_prominent: int = 5) -> list[Item]:
    """Of the scheduler's own picks, the poorest value first and a town's great sights last, until it fits."""
    must_see = plan.brief.requirements.must_see
    tickets = [
        ((is_landmark(item), item.offer.prominence**2 / cost.minor_units), cost, item)
        for item in plan.items
        if isinstance(item.offer, Experience)
        and item.offer.prominence <= most_prominent
        and not (item.chosen or item.is_fixed or any(is_named(item, name) for name in must_see))
        and (cost := item.price and plan.convert(item.price))
        and cost.amount
    ]
    remaining, dropped = budget_of(plan).remaining, []
    for _, cost, item in sorted(tickets, key=lambda ticket: ticket[0]):
        if remaining is None or remaining.amount >= 0:
            break
        remaining += cost
        dropped.append(item)
    return dropped
