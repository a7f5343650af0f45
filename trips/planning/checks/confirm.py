"""The short "confirm before you go" list."""

from collections.abc import Iterable
from dataclasses import dataclass

from providers.offers import Experience
from trips.planning.checks.common import ids, is_open_meal, titles
from trips.planning.findings import Finding, Level, Rule
from trips.planning.plan import Plan
from trips.planning.prices import as_found
from trips.planning.provenance import claimed_source

# Rules that can give a finding for each item, and how to say them all at once.
_GATHERED = {
    Rule.CLOSED: "Look up the opening hours of {}.",
    Rule.AIRPORT_MARGIN: "Add the missing times of {}.",
    Rule.OVER_BUDGET: "The total leaves out {}. Find out what they cost.",
}


@dataclass(frozen=True)
class Confirmation:
    message: str
    item_ids: tuple[str, ...] = ()


def to_confirm(plan: Plan, findings: Iterable[Finding]) -> tuple[Confirmation, ...]:
    """What must be booked ahead, what couldn't be checked, and what rests on unverified data."""
    entries = []
    ahead = [i for i in plan.items if isinstance(i.offer, Experience) and i.offer.book_ahead and not i.booked]
    if ahead:
        # All are named: this is the one entry where a missed name costs the traveller a visit.
        entries.append(Confirmation(f"Book ahead: {', '.join(item.title for item in ahead)}.", ids(ahead)))

    meals = set(ids(filter(is_open_meal, plan.items)))
    kinds: dict[Rule | Finding, list[Finding]] = {}
    for finding in findings:
        if finding.level is Level.UNCHECKED:
            gather = finding.rule in _GATHERED and meals.isdisjoint(finding.item_ids)
            kinds.setdefault(finding.rule if gather else finding, []).append(finding)
    for first, *others in kinds.values():
        item_ids = tuple(dict.fromkeys(id_ for finding in (first, *others) for id_ in finding.item_ids))
        summary = _GATHERED[first.rule].format(titles(list(map(plan.item, item_ids)))) if others else ""
        entries.append(Confirmation(summary or first.message, item_ids))

    found = [as_found(item, plan) for item in plan.items]
    if starters := [
        item for item in found if claimed_source(item.receipt.source) == "starter" and not item.placeholder
    ]:
        message = (
            f"The hours and prices of {titles(starters)} are model-written and unverified. "
            "Check them on each place's own site."
        )
        entries.append(Confirmation(message, ids(starters)))
    if samples := [item for item in plan.items if item.is_sample and not item.receipt.synthetic]:
        message = f"Still made up, apart from the price: {titles(samples)}. Add what you really book."
        entries.append(Confirmation(message, ids(samples)))
    return tuple(entries)
