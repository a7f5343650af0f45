"""Prices that stand in place of an item's own, such as one found on the web.

They are kept beside the items, because a draft makes its items anew from their offers.
"""

from dataclasses import replace
from datetime import date

from providers.money import Money
from providers.offers import Receipt
from trips.planning.items import items_for
from trips.planning.plan import Change, Item, Kind, Plan, PlanError, StatedPrice

PRICES_KEPT = 200
OWN = Receipt(source="traveller")


def reprice(plan: Plan, item_id: str, price: Money, receipt: Receipt, *, per_person: bool = False) -> Change:
    """Give an item this price, for the whole party unless `per_person`. A ticket's flights share one."""
    item = plan.item(item_id)
    if item.receipt.source == "allowance":
        raise PlanError(f"{item.title} is priced by a daily allowance. Change the allowance instead.")
    if receipt.estimated and item.booked:
        raise PlanError(f"{item.title} is booked, so an estimate can't replace its price.")
    if receipt.estimated and is_firm(item):
        raise PlanError(f"{item.title} has a real price, so an estimate can't replace it.")
    parts = plan.ticket_of(item)
    first = parts[0]
    stated = [
        StatedPrice(
            item_id=part.id,
            price=price if part is first else price * 0,
            receipt=receipt,
            party=None if per_person else plan.brief.party,
            days=_days(part),
            own_price=None if part.offer else own.price,
            own_receipt=own.receipt,
        )
        for part in parts
        for own in [as_found(part, plan)]
    ]
    others = [each for each in plan.prices if all(each.item_id != part.id for part in parts)]
    new = {each.item_id: each for each in stated}

    def priced(items: tuple[Item, ...]) -> tuple[Item, ...]:
        return tuple(_at(new[each.id], each, plan) if each.id in new else each for each in items)

    changed = replace(
        plan, prices=(*others, *stated)[-PRICES_KEPT:], items=priced(plan.items), ideas=priced(plan.ideas)
    )
    verb = "Estimated" if receipt.estimated else "Priced"
    return Change(changed, f"{verb} {item.title} at {price}{' each' if per_person else ''}")


def enter_real_price(plan: Plan, item_id: str, price: Money, *, per_person: bool = False) -> Change:
    """The price that the traveller found. Re-planning then keeps the item."""
    item = plan.item(item_id)
    if item.booked:
        raise PlanError(f"{item.title} is booked, so it stays as it is.")
    change = reprice(plan, item_id, price, OWN, per_person=per_person)
    priced = change.plan
    if item.is_activity and item in plan.items:
        priced = priced.with_items(replace(priced.item(item_id), chosen=True))
    note = "The price is yours, but the rest is still a sample. Once you have booked, add it as your own."
    return Change(priced, change.summary, (note,) * item.is_sample)


def forget_price(plan: Plan, item_id: str) -> Change:
    """Back to the price that it had before any was stated."""
    item = plan.item(item_id)
    found = {part.id: as_found(part, plan) for part in plan.ticket_of(item)}
    restored = replace(
        plan,
        prices=tuple(each for each in plan.prices if each.item_id not in found),
        items=tuple(found.get(each.id, each) for each in plan.items),
        ideas=tuple(found.get(each.id, each) for each in plan.ideas),
    )
    return Change(restored, f"Removed your price for {item.title}")


def with_stated_price(item: Item, plan: Plan) -> Item:
    """At its stated price for as long as that holds, and otherwise at its own."""
    stated = _stated_for(item, plan)
    if stated is None or item.booked or (stated.receipt.estimated and is_firm(item)):
        return item
    holds = stated.days == _days(item) and stated.party in (None, plan.brief.party)
    return _at(stated, item, plan) if holds else as_found(item, plan)


def as_found(item: Item, plan: Plan) -> Item:
    """With the price and receipt that it had before any was stated."""
    stated = _stated_for(item, plan)
    if stated is None or item.receipt != stated.receipt:
        return item
    price = items_for(item.offer, plan.brief.party)[item.journey].price if item.offer else stated.own_price
    return replace(item, price=price, receipt=stated.own_receipt)


def _stated_for(item: Item, plan: Plan) -> StatedPrice | None:
    return next((each for each in plan.prices if each.item_id == item.id), None)


def _at(stated: StatedPrice, item: Item, plan: Plan) -> Item:
    price = stated.price if stated.party else stated.price * plan.brief.party.size
    return replace(item, price=price, receipt=stated.receipt)


def is_firm(item: Item) -> bool:
    return item.price is not None and not item.receipt.estimated and not item.receipt.synthetic


def _days(item: Item) -> tuple[date, ...]:
    """Those that its price depends on. A sight costs the same on another day."""
    days = (item.first_day, item.last_day if item.kind is Kind.STAY else None)
    return () if item.is_activity else tuple(filter(None, days))
