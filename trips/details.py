"""A plan with, and without, the details that may not be stored. See docs/sources/google-places.md."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from datetime import date

from providers import details
from providers.offers import Experience, Offer, is_restricted, storable
from providers.quota import Payer, paid_by
from trips.planning import words
from trips.planning.items import ticket_price
from trips.planning.plan import Item, Plan, PlanError
from trips.planning.settle import settle

# Words for opening hours, or an amount after a currency's sign or code.
_A_DETAIL = re.compile(r"\b(close[ds]|opens?|hours|free)\b|([$£¥€\u20a0-\u20cf]|[A-Z]{3})\s?\d")


def restricted_in(plan: Plan) -> list[Experience]:
    return [item.offer for item in (*plan.items, *plan.ideas) if is_restricted(item.offer)]


def without_details(plan: Plan) -> Plan:
    return _with_offers(plan, storable) if restricted_in(plan) else plan


def with_details(plan: Plan, payer: Payer) -> Plan:
    """May wait for the source. An item whose details can't be had stays, and its offer says why."""
    if not (stored := restricted_in(plan)):
        return plan
    with paid_by(payer):
        completed = dict(zip(stored, details.complete(stored), strict=True))
    return _with_offers(plan, completed.__getitem__)


def require_details(plan: Plan, days: Collection[date] | None = None) -> None:
    """Before picking afresh: a place that awaits its details can't be weighed, so it would be dropped."""
    waiting = [
        item.title
        for item in plan.items
        if is_restricted(item.offer)
        and item.offer.awaiting_details
        and not (item.chosen or item.is_fixed)
        and (days is None or item.first_day in days)
    ]
    if waiting:
        raise PlanError(
            f"Google Maps isn't giving the details of {words.count(len(waiting), 'place')} in the plan, "
            "so I can't pick afresh. Nothing has changed. Try again later."
        )


def comparable(plan: Plan) -> Plan:
    """Equal for the same trip, whichever details were to hand, and whatever they then said."""
    return settle(without_details(plan)) if restricted_in(plan) else plan


def without_quotes(lines: Iterable[str], names: Collection[str], instead: str) -> list[str]:
    """Where a line may quote the hours or the price of one of these places, `instead`, with their names."""

    def discreet(line: str) -> str:
        named, rest = [], line
        for name in sorted(names, key=len, reverse=True):
            if name in rest:
                named.append(name)
                rest = rest.replace(name, "")
        return instead.format(words.listing(named)) if named and _A_DETAIL.search(rest) else line

    return list(map(discreet, lines))


def _with_offers(plan: Plan, change: Callable[[Experience], Offer]) -> Plan:
    def changed(item: Item) -> Item:
        if not (is_restricted(item.offer) and is_restricted(offer := change(item.offer))):
            return item
        is_their_own = item.receipt.source != offer.receipt.source
        price = item.price if is_their_own else ticket_price(item, offer, plan)
        return replace(
            item, offer=offer, position=offer.position, opening_hours=offer.opening_hours, price=price
        )

    return replace(plan, items=tuple(map(changed, plan.items)), ideas=tuple(map(changed, plan.ideas)))
