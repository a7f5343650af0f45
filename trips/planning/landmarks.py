"""A town's great sights are the last to make way for anything."""

from dataclasses import replace
from datetime import date

from providers.offers import Experience
from trips.planning.plan import Item, Kind, Plan, days_between
from trips.planning.schedule import schedule

_GREATEST = 5  # prominence


def is_landmark(item: Item) -> bool:
    return prominence(item) == _GREATEST


def keeping_landmarks(before: Plan, after: Plan) -> Plan:
    """Each that a change pushed out goes to the day on which it displaces least, if only lesser sights."""
    for sight in filter(is_landmark, _lost(before, after)):
        stop = before.stop_on(sight.first_day) if sight.first_day else None
        days = days_between(stop.arrive, stop.depart) if stop else ()
        tries = [plan for day in days if (plan := _squeezed_in(after, sight, day))]
        after = max(tries, key=lambda plan: sum(map(prominence, plan.items)), default=after)
    return after


def _squeezed_in(plan: Plan, sight: Item, day: date) -> Plan | None:
    wanted = plan.with_items(replace(sight, chosen=True, start=day, end=day))
    tried = schedule(wanted, (), days=[day], fill=False)
    if any(item.chosen or is_landmark(item) for item in _lost(wanted, tried)):
        return None
    return tried.with_items(replace(tried.item(sight.id), chosen=sight.chosen))


def _lost(before: Plan, after: Plan) -> list[Item]:
    kept = {item.id for item in after.items}
    return [item for item in before.of_kind(Kind.VISIT, Kind.MEAL) if item.id not in kept]


def prominence(item: Item) -> int:
    return item.offer.prominence if isinstance(item.offer, Experience) else 0
