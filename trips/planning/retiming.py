"""Clock times for a day whose order the traveller has chosen, as near to the old ones as can be.

The order, fixed times, travel and the day's own ends are never broken. Opening hours are, if nothing else
will do: the checks then say so, and the traveller can carry on rearranging.
"""

from collections.abc import Sequence
from dataclasses import replace

from providers.geo import Position, in_zone
from trips.planning import words
from trips.planning.plan import Item, Plan, PlanError
from trips.planning.schedule.clock import DAY, GRID, MINUTE, instant, on_day
from trips.planning.schedule.hours import open_spans
from trips.planning.schedule.stretches import Stretch
from trips.planning.schedule.transit import hop_minutes
from trips.planning.schedule.windows import windows
from trips.planning.schedule.wishes import Claim, Wish

# Costs, against a minute's difference from the old time.
_ANY_CHANGE = 20
_ODD_HOUR = 3  # for each minute outside its usual part of the day, such as lunchtime
_AFTER_HOURS = 20  # for each minute before the traveller sets out, or after they are back
_CLOSED = 100_000

_Way = tuple[float, tuple[int, ...]]  # a cost, and the starts so far


def length(item: Item) -> int:
    return Wish(item, Claim.PLANNED).minutes


def is_open(item: Item, stretch: Stretch, start: int) -> bool:
    """For the whole visit. Unknown hours don't stand in the way."""
    spans = open_spans(item.opening_hours, stretch.place, stretch.day)
    end = min(start + length(item), DAY)
    return spans is None or any(opens <= start and end <= closes for opens, closes in spans)


def start_of(item: Item, stretch: Stretch) -> int | None:
    return on_day(item.starts_at, stretch.day, stretch.place.zone) if item.starts_at else None


def retime(plan: Plan, order: Sequence[Item], stretch: Stretch, moved_id: str = "") -> list[Item]:
    """The moved item's time is only a hint: it gives way before the others do."""
    here, previous = stretch.start, None
    ways: list[_Way] = [(0, ())]
    for item in order:
        there = _position(item, stretch) or here
        travel, here = hop_minutes(plan, here, there), there
        # A clash between two things that can't move is for the checks to report.
        regardless = item.is_fixed and (previous is None or previous.is_fixed)
        costs = _costs(plan, item, stretch, there, is_moved=item.id == moved_id)
        gap = travel + (length(previous) if previous else 0)
        ways = _extended(ways, costs, -DAY if regardless else gap, stretch.opens)
        if not ways:
            raise PlanError(_no_room(item, stretch))
        previous = item
    return [_at(item, stretch, start) for item, start in zip(order, min(ways)[1], strict=True)]


def _extended(ways: list[_Way], costs: dict[int, float], gap: int, opens: int) -> list[_Way]:
    """For each start, the cheapest way to be there by then. Both come in order of time."""
    extended: list[_Way] = []
    best, waiting = None, ways[::-1]
    for start, cost in costs.items():
        while waiting and (waiting[-1][1] or (opens,))[-1] + gap <= start:
            way = waiting.pop()
            best = min(best or way, way)
        if best:
            extended.append((best[0] + cost, (*best[1], start)))
    return extended


def _costs(plan: Plan, item: Item, stretch: Stretch, at: Position, *, is_moved: bool) -> dict[int, float]:
    was = start_of(item, stretch)
    if item.is_fixed and was is not None:
        return {was: 0}
    there, back = hop_minutes(plan, stretch.start, at), hop_minutes(plan, at, stretch.end)
    wish = Wish(item, Claim.PLANNED)
    usual = windows(wish, stretch, plan.brief, there=there, back=back, usual=None)

    def cost(start: int) -> float:
        total: float = 0 if is_open(item, stretch, start) else _CLOSED
        if start == was and not is_moved:
            return total
        early, late = stretch.rises + there - start, start + wish.minutes + back - stretch.retires
        total += _AFTER_HOURS * max(0, early, late)
        total += _ODD_HOUR * min((max(0, w.earliest - start, start - w.latest) for w in usual), default=0)
        shift = abs(start - (stretch.rises if was is None else was))
        return total + (shift / 10 if is_moved or was is None else _ANY_CHANGE + shift)

    latest = min(stretch.closes - back - wish.minutes, DAY - GRID)
    starts = {*range(0, latest + 1, GRID), *([was] if was is not None and 0 <= was <= latest else [])}
    return {start: cost(start) for start in sorted(starts)}


def _position(item: Item, stretch: Stretch) -> Position | None:
    """None for what happens wherever the traveller is. Like the scheduler, this puts the unknown in town."""
    if item.placeholder or (item.is_fixed and not item.position):
        return None
    return item.position or stretch.place.position


def _at(item: Item, stretch: Stretch, start: int) -> Item:
    if item.is_fixed and item.starts_at:
        return item
    begins = instant(stretch.day, start, stretch.place.zone)
    return replace(item, start=begins, end=in_zone(begins + length(item) * MINUTE, stretch.place.zone))


def _no_room(item: Item, stretch: Stretch) -> str:
    if item.is_fixed and item.starts_at:
        why = "pinned" if item.pinned else "booked"
        return f"That order doesn't fit before {item.title}, which is {why} at {item.starts_at:%H:%M}."
    limit = f"before you leave {stretch.place.name}" if stretch.leaving else "before midnight"
    return f"In that order, {words.day(stretch.day)} has no time for {item.title} {limit}."
