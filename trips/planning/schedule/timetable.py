"""Clock times for a day whose visits and order are settled: unhurried, and as they were if possible."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement

from trips.planning.schedule.clock import HOUR, down, up
from trips.planning.schedule.day import DayModel, Walk
from trips.planning.schedule.stretches import Mealtime, mealtimes
from trips.planning.schedule.windows import Window
from trips.planning.schedule.wishes import Claim

_FIRST_VISIT = 10 * HOUR  # where there is no hurry
_EVENING_OUT = 19 * HOUR
_LONGEST_BREATHER = 30
_WORTH_GOING_BACK = 90  # with this long to spare before dinner, the traveller returns to the stay
_KEEPING_A_TIME = 1000  # against a minute of awkwardness


@dataclass(frozen=True, kw_only=True)
class Slot:
    what: int | Mealtime  # a node, or a meal with no venue
    minutes: int
    windows: Sequence[Window]
    usual: int | None
    way: int = 0  # travel just before it
    spot: int = 0  # the node at which it happens
    start: int = 0


def timetable(model: DayModel, nodes: tuple[int, ...], usual_meals: Mapping[str, int]) -> list[Slot]:
    """Tries each meal in each gap, and takes the most natural day."""
    walk = model.walk(nodes)
    if walk is None:
        raise ValueError("These visits can't be done in this order.")
    meals = [
        Slot(
            what=meal,
            minutes=meal.minutes,
            windows=[Window(meal.earliest, meal.latest)],
            usual=usual_meals.get(meal.id),
        )
        for meal in walk.meals
    ]
    for insist in (True, False):
        visits = list(_visits(model, nodes, walk, insist))
        days = [timed for order in _orders(visits, meals) if (timed := _timed(model, order)) is not None]
        if days:
            return min(days, key=lambda day: _awkwardness(model, day))
    raise ValueError("These meals can't be fitted in.")


def _visits(model: DayModel, nodes: tuple[int, ...], walk: Walk, insist: bool) -> Iterator[Slot]:
    """With `insist`, what the traveller asked for keeps its time and the rest gives way."""
    for node, used in zip(nodes, walk.windows, strict=True):
        wish, usual = model.wishes[node], model.usual.get(node)
        windows = [window for window in model.windows[node] if window.meal == used.meal]
        if insist and wish.claim is Claim.ASKED_FOR and usual is not None and _allows(windows, usual):
            windows = [Window(usual, usual, used.meal)]
        yield Slot(what=node, minutes=up(wish.minutes), windows=windows, usual=usual)


def _orders(visits: list[Slot], meals: list[Slot]) -> Iterator[list[Slot]]:
    for gaps in combinations_with_replacement(range(len(visits) + 1), len(meals)):
        order = visits[:]
        for gap, meal in reversed(list(zip(gaps, meals, strict=True))):
            order.insert(gap, meal)
        yield order


def _timed(model: DayModel, order: list[Slot]) -> list[Slot] | None:
    spots, ways = [model.start], []
    for slot in order:
        moves = isinstance(slot.what, int) and slot.what not in model.roaming
        spots.append(slot.what if moves and isinstance(slot.what, int) else spots[-1])
        ways.append(model.travel[spots[-2]][spots[-1]])
    ways.append(model.travel[spots[-1]][model.end])
    deadlines = _deadlines(model, order, ways)
    if deadlines is None:
        return None
    clock, timed = model.stretch.opens, []
    for index, (slot, deadline) in enumerate(zip(order, deadlines, strict=True)):
        arrival, spot = clock + ways[index], spots[index + 1]
        if _is_fixed(model, slot):
            start = slot.windows[0].earliest
            if start < arrival and index and not _is_fixed(model, order[index - 1]):
                return None
        else:
            wanted = slot.usual if slot.usual is not None else _unhurried(model, order, ways, index, arrival)
            starts = [
                max(first, min(wanted, last))
                for window in slot.windows
                if (first := max(window.earliest, arrival)) <= (last := min(window.latest, deadline))
            ]
            if not starts:
                return None
            start = min(starts, key=lambda start: abs(start - wanted))
        last_meal = (
            index == len(order) - 1 and isinstance(slot.what, Mealtime) and slot.what.title == "Dinner"
        )
        if last_meal and not model.stretch.leaving and start - clock >= max(ways[-1], _WORTH_GOING_BACK):
            spot = model.end
        timed.append(replace(slot, way=ways[index], spot=spot, start=start))
        clock = max(clock, up(start + slot.minutes))
    return timed


def _deadlines(model: DayModel, order: list[Slot], ways: list[int]) -> list[int] | None:
    """The latest that each can start."""
    deadlines, limit = [], model.stretch.closes
    for slot, onward in zip(reversed(order), reversed(ways), strict=False):
        limit = down(limit - onward - slot.minutes)
        starts = [min(window.latest, limit) for window in slot.windows if window.earliest <= limit]
        if _is_fixed(model, slot):
            starts = [slot.windows[0].earliest]
        if not starts:
            return None
        deadlines.append(limit := max(starts))
    return deadlines[::-1]


def _unhurried(model: DayModel, order: list[Slot], ways: list[int], index: int, arrival: int) -> int:
    """When to start, so that the time to spare before the next meal is shared out."""
    slot, stretch = order[index], model.stretch
    if isinstance(slot.what, Mealtime):
        return slot.what.ideal
    meals = mealtimes(model.brief, stretch.place, stretch.day)
    for meal in meals:
        if slot.windows[0].meal == meal.id:
            return down(meal.ideal - max(0, slot.minutes - 90))
    arrival = max(arrival, slot.windows[0].earliest)
    busy, until, count = -ways[index], stretch.dusk - HOUR, 0
    for later, way in zip(order[index:], ways[index:], strict=False):
        if isinstance(later.what, Mealtime):
            until = min(until, later.what.ideal)
            break
        if model.wishes[later.what].after_dark:
            break
        busy, count = busy + way + later.minutes, count + 1
    if not count:
        return max(arrival, _EVENING_OUT)
    spare = max(0, until - arrival - busy)
    if index == 0 and arrival < _FIRST_VISIT and not model.wishes[slot.what].is_day_trip:
        return (
            min(_FIRST_VISIT, arrival + spare // 15 * 15)
            if model.brief.requirements.day_start is None
            else arrival
        )
    rested = arrival + min(_LONGEST_BREATHER, spare // (count + 1))
    return max(arrival, rested // 15 * 15)


def _awkwardness(model: DayModel, day: list[Slot]) -> float:
    total = 0.0
    for index, slot in enumerate(day):
        if slot.usual is not None and slot.start != slot.usual:
            total += _KEEPING_A_TIME * (1 if isinstance(slot.what, Mealtime) else 3)
        if isinstance(slot.what, Mealtime):
            total += abs(slot.start - slot.what.ideal)
            if slot.what.title == "Lunch":
                before, after = (_daytime_minutes(model, part) for part in (day[:index], day[index:]))
                total += abs(before - after * 0.8) / 2 + 60 * (after > 0 and not before)
    return total


def _daytime_minutes(model: DayModel, slots: list[Slot]) -> int:
    return sum(
        slot.minutes
        for slot in slots
        if isinstance(slot.what, int) and not model.wishes[slot.what].after_dark
    )


def _is_fixed(model: DayModel, slot: Slot) -> bool:
    return isinstance(slot.what, int) and model.wishes[slot.what].claim is Claim.FIXED


def _allows(windows: Sequence[Window], start: int) -> bool:
    return any(window.earliest <= start <= window.latest for window in windows)
