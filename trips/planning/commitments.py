"""What a new item takes the place of, and what the traveller has fixed so that nothing may."""

from collections.abc import Sequence

from trips.planning.compare import describe_item
from trips.planning.legs import leg_number, legs_of
from trips.planning.needs import is_travellers_own
from trips.planning.plan import Item, Kind, Plan, PlanError, Question

FORFEITED = "forfeited-"  # starts the id of the cost that a cancelled booking leaves behind


def displaced(plan: Plan, items: Sequence[Item]) -> list[Item]:
    """The stays on the same nights, and the transport on the same legs with the rest of its tickets."""
    numbers = {leg_number(item, plan) for item in items} - {None}
    direct = [
        old
        for old in plan.items
        if (old.is_transport and leg_number(old, plan) in numbers)
        or any(_share_a_night(old, new) for new in items)
    ]
    amended = {item.ticket for item in items if item.ticket}
    rest = [part for old in direct if old.ticket not in amended for part in plan.ticket_of(old)]
    return [old for old in plan.items if old in direct or old in rest]


def replacing(plan: Plan, items: Sequence[Item]) -> Plan:
    old = displaced(plan, items)
    ids = {item.id for item in items}
    if fixed := next((item for item in old if item.booked or (item.pinned and item.id not in ids)), None):
        raise PlanError(f"{fixed.title} is {_why_fixed(fixed)}, so it can't be replaced.")
    legs = {leg_number(item, plan) for item in items}
    if stranded := next((item for item in old if item.ticket and leg_number(item, plan) not in legs), None):
        raise PlanError(
            f"That would also take away your {describe_item(stranded)}. Edit that ticket, or remove it first."
        )
    return plan.without(old).with_items(*items)


def own_replaced(plan: Plan, items: Sequence[Item]) -> list[str]:
    """A sentence for each of the traveller's own entries that these take the place of."""
    ids = {item.id for item in items}
    gone = (old for old in displaced(plan, items) if old.is_entered and old.id not in ids)
    return [f"It replaces your {describe_item(old)}." for old in gone]


def refuse_to_strand(before: Plan, after: Plan, *, booked_only: bool = False) -> None:
    """New dates or places must still have a use for whatever can't move with them."""
    for item in (each for each in before.items if each.booked or not booked_only):
        if is_travellers_own(item) and (item.is_fixed or not item.is_activity) and not item.transfer:
            was = _uses(item, before)
            if was and not was & _uses(item, after):
                remedy = "" if item.booked else f" {'Unpin' if item.pinned else 'Change or remove'} it first."
                fixed = f"{describe_item(item)} is {_why_fixed(item)}"
                raise Question(f"{fixed}, and wouldn't fit the trip after that change.{remedy}")


def _uses(item: Item, plan: Plan) -> set[object]:
    """The leg that it makes on its day, or the stops at which its nights or its day are spent."""
    first, last = item.first_day, item.last_day
    if first is None or last is None:
        return set()
    if item.is_transport:
        number = leg_number(item, plan)
        return {leg.day for leg in legs_of(plan) if leg.number == number and leg.day == first}
    if item.kind is Kind.STAY:
        return {stop.place for stop in plan.stops if first < stop.depart and stop.arrive < last}
    return {stop.place for stop in plan.stops if stop.arrive <= first <= stop.depart}


def _share_a_night(one: Item, other: Item) -> bool:
    if not (one.kind is other.kind is Kind.STAY and one.first_day and one.last_day):
        return False
    return bool(
        other.first_day
        and other.last_day
        and one.first_day < other.last_day
        and other.first_day < one.last_day
    )


def _why_fixed(item: Item) -> str:
    if item.is_fixed:
        return "booked" if item.booked else "pinned"
    return "at a price that you entered" if item.offer else "your own arrangement"
