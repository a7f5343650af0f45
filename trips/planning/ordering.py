"""Putting a visit at a chosen place in a day's order, or another in its place."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta

from providers.places import Place
from trips.planning import edits, words
from trips.planning.compare import when_of
from trips.planning.plan import Change, Item, Kind, Plan, PlanError
from trips.planning.retiming import is_open, length, retime, start_of
from trips.planning.schedule.hours import open_spans
from trips.planning.schedule.planner import FURTHEST_KM, takes_time
from trips.planning.schedule.stretches import Stretch, stretches
from trips.planning.settle import settle


def put_before(plan: Plan, item_id: str, day: date, before_id: str = "") -> Change:
    """With no `before_id`, it goes last. No other day's times change."""
    item = _movable(plan, item_id)
    if item.first_day != day and _is_mealtime(item) and item.first_day:
        raise PlanError(f"Each day has its own {item.title.lower()}. Move it within its day, or remove it.")
    if not isinstance(place := edits.stop_on(plan, day).place, Place):
        if item.first_day != day:
            return edits.move(plan, item_id, day)
        raise PlanError(f"Voyager doesn't know {place.name}, so it can't work out times. Set one yourself.")
    was = _on(plan, day)
    order = [other for other in was if other.id != item_id]
    ids = [*(other.id for other in order), ""]
    if before_id not in ids:
        raise PlanError("That day has changed in the meantime. Try again.")
    index = ids.index(before_id)
    if [*order[:index], item, *order[index:]] == was:
        return Change(plan, f"{item.title} is already there")

    # It aims for the time of what it pushes aside. A restaurant that is chosen leaves the food allowance.
    aim = order[index].starts_at if before_id else order[-1].ends_at if order else None
    chosen = item.chosen or item.kind is Kind.VISIT or item.first_day != day
    order.insert(index, replace(_aimed(item, aim or day), chosen=chosen))
    placed, notes = _in_order(plan, order, order[index], day)
    return Change(placed, f"Moved {item.title} to {when_of(placed.item(item_id))}", notes)


def nudge(plan: Plan, item_id: str, *, later: bool) -> Change:
    """One place along in its day."""
    item = _movable(plan, item_id)
    if item.first_day is None:
        raise PlanError(f"{item.title} isn't on a day yet.")
    ids = [other.id for other in _on(plan, item.first_day)]
    index = ids.index(item_id)
    if index == (len(ids) - 1 if later else 0):
        raise PlanError(f"{item.title} is already {'last' if later else 'first'} that day.")
    return put_before(plan, item_id, item.first_day, [*ids, ""][index + 2 if later else index - 1])


def exchange(plan: Plan, old: Item, new: Item) -> Change:
    """`new` takes the place and the pin of `old`, which is kept as an idea."""
    assert old.starts_at
    day = old.starts_at.date()
    new = replace(_aimed(new, old.starts_at), chosen=True, pinned=old.pinned)
    order = [new if item.id == old.id else item for item in _on(plan, day)]
    placed, notes = _in_order(plan.without([old]), order, new, day, replaced=old)
    if not _is_mealtime(old):
        placed, notes = placed.shelved(old), (f"{old.title} is now among your ideas.", *notes)
    return Change(placed, f"Swapped {old.title} for {new.title}", notes)


def stretch_of(item: Item, free: Sequence[Stretch]) -> Stretch:
    """Of a day's stretches, the one in its town, or else the one nearest its time."""

    def remoteness(stretch: Stretch) -> float:
        if item.position:
            return item.position.km_to(stretch.place.position)
        start = start_of(item, stretch) or 0
        return max(0, stretch.opens - start, start - stretch.closes)

    return min(free, key=remoteness)


def free_on(plan: Plan, day: date) -> list[Stretch]:
    if free := [stretch for stretch in stretches(plan) if stretch.day == day]:
        return free
    raise PlanError(f"{words.day(day)} has no free time to plan.")


def _movable(plan: Plan, item_id: str) -> Item:
    item = plan.item(item_id)
    if not item.is_activity:
        raise PlanError("Only visits and meals can be put in another order.")
    if item.is_fixed:
        why = "pinned. Unpin it first" if item.pinned else "booked, so it stays as it is"
        raise PlanError(f"{item.title} is {why}.")
    return item


def _is_mealtime(item: Item) -> bool:
    return item.kind is Kind.MEAL and item.placeholder and item.offer is None


def _on(plan: Plan, day: date) -> list[Item]:
    return [item for item in plan.items if item.first_day == day and (item.is_activity or takes_time(item))]


def _aimed(item: Item, start: date) -> Item:
    minutes = length(item)
    end = start + timedelta(minutes=minutes) if isinstance(start, datetime) else start
    return replace(item, start=start, end=end, minutes=minutes)


def _in_order(
    plan: Plan, order: list[Item], moved: Item, day: date, replaced: Item | None = None
) -> tuple[Plan, tuple[str, ...]]:
    free = free_on(plan, day)
    stretch = stretch_of(moved, free)
    _refuse_the_impossible(moved, stretch)
    index, own = order.index(moved), free.index(stretch)
    towns = [free.index(stretch_of(item, free)) for item in order]
    if max(towns[: index + 1]) > own or min(towns[index:]) < own:
        raise PlanError(f"{moved.title} is in {stretch.place.name}, so put it among the visits there.")

    # Appointments keep their times, as they do for the scheduler.
    run = [item for item, town in zip(order, towns, strict=True) if town == own]
    held = [item if item.is_activity else replace(item, pinned=True) for item in run]
    timed = [item for item in retime(plan, held, stretch, moved.id) if item.is_activity]
    placed = settle(plan.with_items(*timed))
    source = next((item.first_day for item in plan.items if item.id == moved.id), None)
    titles = [item.title for item in (*order, *([replaced] if replaced else []))]
    for each in {day, source or day}:
        placed = placed.with_items(*_meals_followed(_on(placed, each), titles))
    return placed, tuple(_consequences(plan, timed, moved, stretch))


def _refuse_the_impossible(item: Item, stretch: Stretch) -> None:
    day = words.day(stretch.day)
    if item.position and item.position.km_to(stretch.place.position) > FURTHEST_KM:
        raise PlanError(f"{item.title} is too far from {stretch.place.name}, where you are on {day}.")
    if open_spans(item.opening_hours, stretch.place, stretch.day) == ():
        raise PlanError(f"{item.title} is closed on {day}.")


def _meals_followed(day: Sequence[Item], titles: Sequence[str]) -> Iterator[Item]:
    """A meal with no venue says which visit it is near, and that may now be another."""
    named = sorted({*titles, *(item.title for item in day)}, key=len, reverse=True)
    near = "your stay"
    for item in day:
        if not item.placeholder:
            near = item.title
        elif old := next((title for title in named if item.note.startswith(f"Near {title}")), None):
            yield replace(item, note=item.note.replace(old, near, 1))


def _consequences(plan: Plan, timed: Sequence[Item], moved: Item, stretch: Stretch) -> Iterator[str]:
    shifted = [item for item in timed if item.id != moved.id and item.start != plan.item(item.id).start]
    if shifted:
        yield f"New times: {words.listing(f'{item.title} at {item.starts_at:%H:%M}' for item in shifted)}."
    for item in timed:
        if not is_open(item, stretch, start_of(item, stretch) or 0):
            yield f"In this order, {item.title} falls outside its opening hours."
