"""over_budget and expired_offer."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime

from trips.planning import words
from trips.planning.budget import budget_of
from trips.planning.checks.common import have, ids, is_open_meal, search_again, titles
from trips.planning.findings import Finding, Level, Remedy, Repair, Rule
from trips.planning.plan import Item, Plan


def against_budget(plan: Plan) -> Iterator[Finding]:
    budget = budget_of(plan)
    if budget.is_over:
        repair = Repair(Remedy.REDRAFT, "Fit the trip to the budget")
        yield Finding(Rule.OVER_BUDGET, Level.ERROR, budget.verdict, repair=repair)
    unpriced = sorted((item for item in budget.unpriced if not is_open_meal(item)), key=_by_day)
    if unpriced:
        message = f"{have(unpriced)} no price" + (", so the cost is unknown." if budget.is_unknown else ".")
        yield Finding(Rule.OVER_BUDGET, Level.UNCHECKED, message, ids(unpriced))
    for item in sorted(budget.unconverted, key=_by_day):
        message = f"{item.title} costs {item.price}. With no rate to {plan.currency}, it isn't in the total."
        yield Finding(Rule.OVER_BUDGET, Level.UNCHECKED, message, (item.id,))


def expired(plan: Plan, now: datetime) -> Iterator[Finding]:
    by_offer: dict[tuple[str, datetime], list[Item]] = defaultdict(list)  # a round trip expires as one
    for item in sorted(plan.items, key=_by_day):
        if not item.booked and (expiry := item.receipt.expires_at) and expiry <= now:
            by_offer[item.offer.id if item.offer else item.id, expiry].append(item)
    for (_, expiry), items in by_offer.items():
        day = words.span(expiry.date(), expiry.date())
        message = f"The price of {titles(items)} ran out on {day}, and may have changed."
        repair = search_again(items[0], "Get a fresh price")
        yield Finding(Rule.EXPIRED_OFFER, Level.WARNING, message, ids(items), repair)


def _by_day(item: Item) -> tuple[str, str]:
    return str(item.start or "later"), item.id
