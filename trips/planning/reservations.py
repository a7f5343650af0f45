"""Stays and activities that the traveller has arranged themselves, and the rewriting of any own item."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import count

from providers.geo import in_zone, local_time
from providers.offers import is_restricted
from providers.sources.base import offer_id
from trips.planning import edits, words
from trips.planning.commitments import own_replaced, replacing
from trips.planning.compare import describe_item, moves
from trips.planning.draft import draft
from trips.planning.edits import require_stops
from trips.planning.matching import is_named, name_key
from trips.planning.needs import Search, stay_query
from trips.planning.plan import Change, Item, Kind, Plan, PlanError, Stop
from trips.planning.prices import OWN, forget_price, is_firm
from trips.planning.schedule import schedule

FURTHEST_FROM_STOP_KM = 200
SPARE_NIGHTS = 7  # by which a stay may outlast the trip before its dates are taken for a slip


def own_stay(plan: Plan, title: str, check_in: date, check_out: date) -> Item:
    return Item(
        id=_id_for(plan, Kind.STAY, title, check_in),
        kind=Kind.STAY,
        title=title,
        start=check_in,
        end=check_out,
        receipt=OWN,
    )


def add_stay(plan: Plan, stay: Item, search: Search, now: datetime) -> Change:
    """It replaces any stay on the same nights. A bed is found for the nights that this leaves bare."""
    require_stops(plan)
    first, last = stay.first_day, stay.last_day
    if not (first and last and first < last):
        raise PlanError("Check-out must be after check-in.")
    stop = next((stop for stop in plan.stops if first < stop.depart and stop.arrive < last), None)
    if stop is None or (last - first).days > len(plan.days) + SPARE_NIGHTS:
        there = words.span(plan.stops[0].arrive, plan.stops[-1].depart, year=True)
        raise PlanError(f"Those nights don't match the trip, which runs {there}. Change its dates first.")
    _require_near(stay, stop)
    added = replacing(plan, [stay])
    if any(stay_query(added, each) for each in added.stops):
        added = draft(added, search, now).plan
    added = schedule(added, (), fill=False)
    unknown = f"I don't know where it is, so the days start from the centre of {stop.place.name}."
    notes = (
        *own_replaced(plan, [stay]),
        *[unknown] * (stay.position is None),
        *moves(plan.with_items(stay), added),
    )
    return Change(added, f"Added your stay at {describe_item(stay)}", notes)


def own_activity(
    plan: Plan, kind: Kind, title: str, day: date, clock: time | None, until: time | None
) -> Item:
    """An `until` that is not after `clock` is on the next day."""
    activity = Item(
        id=_id_for(plan, kind, title, day), kind=kind, title=title, start=day, end=day, receipt=OWN
    )
    if not (clock and (zone := edits.stop_on(plan, day).place.zone)):
        return activity
    start = local_time(day, clock, zone)
    if until:
        end = local_time(day + timedelta(days=until <= clock), until, zone)
    else:
        end = in_zone(start + timedelta(minutes=edits.USUAL_MINUTES), zone)
    return replace(activity, start=start, end=end, minutes=(end - start) // timedelta(minutes=1))


def add_activity(plan: Plan, activity: Item, search: Search) -> Change:
    """It is pinned, and takes the place of the same sight if the trip has it already."""
    if (day := activity.first_day) is None:
        raise PlanError("Say on which day it is.")
    stop = edits.stop_on(plan, day)
    _require_near(activity, stop)
    same = _same_sight(plan, activity, stop, search)
    rest = plan.without([activity])
    if same:
        rest = replace(rest.without([same]), declined=tuple(dict.fromkeys((*plan.declined, same.id))))
        if not is_restricted(same.offer):
            position, minutes = activity.position or same.position, activity.minutes or same.minutes
            activity = replace(activity, position=position, minutes=minutes)
    added = edits.add(rest, activity, day, activity.starts_at.time() if activity.starts_at else None)
    placed = added.plan.item(activity.id)
    if placed.first_day != day:
        raise PlanError(f"{words.day(day)} has no free time for it. Say when it starts, and I'll make room.")
    notes = [f"It takes the place of {describe_item(same)}."] if same and same in plan.items else []
    pinned = added.plan.with_items(replace(placed, pinned=True))
    return Change(pinned, added.summary, (*notes, *added.notes))


def rewrite(plan: Plan, old: Sequence[Item], new: Sequence[Item], add: Callable[[Plan], Change]) -> Change:
    """Put `new` in place of `old`. Only a new time or place calls on `add`, and so moves anything else."""
    if any(item.booked or not item.is_entered for item in old):
        raise PlanError(f"{old[0].title} isn't something that you entered, so it can't be edited.")
    # The form leaves out an estimate, so an empty price only takes away a firm one.
    repriced = new[0].price != (old[0].price if is_firm(old[0]) else None)
    if repriced:
        plan = forget_price(plan, old[0].id).plan
    summary = f"Changed {words.listing(item.title for item in new)}"
    if list(map(_setting, old)) != list(map(_setting, new)):
        return replace(add(plan.without(old)), summary=summary)
    edited = [
        replace(was, title=now.title, reference=now.reference, service=now.service)
        for was, now in zip(old, new, strict=True)
    ]
    if repriced:
        edited = [replace(was, price=now.price, receipt=OWN) for was, now in zip(edited, new, strict=True)]
    return Change(plan.with_items(*edited), "Nothing has changed" if edited == list(old) else summary)


def _setting(item: Item) -> tuple[object, ...]:
    return item.kind, item.mode, item.start, item.end, item.origin, item.destination, item.position


def _id_for(plan: Plan, kind: Kind, title: str, day: date) -> str:
    """The same for the same thing entered twice, but never that of one which has moved to another day."""
    elsewhen = {item.id for item in (*plan.items, *plan.ideas) if item.first_day != day}
    ids = (offer_id("own", kind.value, title.casefold(), str(day), str(n)) for n in count())
    return next(each for each in ids if each not in elsewhen)


def _require_near(item: Item, stop: Stop) -> None:
    town = stop.place.position
    if item.position and town and (km := item.position.km_to(town)) > FURTHEST_FROM_STOP_KM:
        raise PlanError(f"That position is {km:,.0f} km from {stop.place.name}. Check it, and the dates.")


def _same_sight(plan: Plan, activity: Item, stop: Stop, search: Search) -> Item | None:
    def is_same(other: Item) -> bool:
        # "Sagrada Família guided tour" is a visit to the Sagrada Família.
        named = is_named(other, activity.title) or frozenset() < name_key(other.title) <= name_key(
            activity.title
        )
        return named and other.offer is not None and other.kind is activity.kind and not other.booked

    planned = next(filter(is_same, (*plan.items, *plan.ideas)), None)
    return planned or next(filter(is_same, [edits.look_up(plan, activity.title, [stop], search)]), None)
