"""When a visit may start on a given day."""

from collections.abc import Iterable
from typing import NamedTuple

from trips.planning.brief import Brief
from trips.planning.plan import Kind
from trips.planning.schedule.clock import DAY, HOUR, Span, down, on_day, up
from trips.planning.schedule.hours import open_spans
from trips.planning.schedule.stretches import Stretch, mealtimes
from trips.planning.schedule.wishes import Claim, Wish

_ORDINARY_HOURS = (10 * HOUR, 17 * HOUR + 30)  # assumed where hours are unknown
_DAYTIME_ENDS = 19 * HOUR + 30
_EVENING_BEGINS = 18 * HOUR
_DAY_TRIP_ARRIVAL = 12 * HOUR


class Window(NamedTuple):
    earliest: int
    latest: int
    meal: str = ""  # the id of the meal that a visit starting now stands in for


def fixed_window(wish: Wish, stretch: Stretch, brief: Brief) -> tuple[Window, ...]:
    """Its own time, if that falls in the stretch."""
    if wish.item.starts_at is None:
        return ()
    start = on_day(wish.item.starts_at, stretch.day, stretch.place.zone)
    if start + wish.minutes <= stretch.opens or start >= min(stretch.closes, DAY):
        return ()
    return (_at(start, wish, stretch, brief),)


def windows(
    wish: Wish, stretch: Stretch, brief: Brief, *, there: int, back: int, usual: int | None
) -> tuple[Window, ...]:
    """`there` and `back` are the hops from and to the stay. `usual` is the time that it has had so far."""
    spans = open_spans(wish.item.opening_hours, stretch.place, stretch.day)
    limits = (stretch.rises + there, stretch.retires - back)
    possible = _starts(((0, DAY),) if spans is None else spans, limits, wish.minutes)
    pleasant = _starts(
        _clip(((0, DAY),) if spans is None else spans, _pleasant(wish, stretch, spans)), limits, wish.minutes
    )
    if wish.is_day_trip:
        pleasant = _clip(pleasant, (0, _DAY_TRIP_ARRIVAL))
    found = tuple(Window(*span) for span in pleasant)
    if wish.feeds:
        at_meals = tuple(
            Window(*span, meal)
            for meal, starts in _meal_starts(wish, stretch, brief)
            for span in _clip(possible, starts)
            if not wish.after_dark or span[1] >= _EVENING_BEGINS
        )
        found = at_meals if at_meals or wish.item.kind is Kind.MEAL else found
    if usual is not None and _clip(possible, (usual, usual)):
        current = tuple(window for window in found if window.earliest <= usual <= window.latest)
        if wish.feeds or not current:  # a dinner doesn't become a lunch, and an odd hour was meant
            return current or (_at(usual, wish, stretch, brief),)
    asked_for_today = wish.item.start == stretch.day or (usual is not None and wish.claim is Claim.ASKED_FOR)
    if found or not asked_for_today:
        return found
    return tuple(_at(span[0], wish, stretch, brief) if wish.feeds else Window(*span) for span in possible)


def _pleasant(wish: Wish, stretch: Stretch, spans: tuple[Span, ...] | None) -> Span:
    """The part of the day that suits it, unless it is never open for long enough then."""
    if wish.after_dark:
        part = (_EVENING_BEGINS, DAY)
    elif spans is None:
        part = _ORDINARY_HOURS
    else:
        part = (0, stretch.dusk if spans == ((0, DAY),) else _DAYTIME_ENDS)
    return part if _starts(((0, DAY),) if spans is None else spans, part, wish.minutes) else (0, DAY)


def _meal_starts(wish: Wish, stretch: Stretch, brief: Brief) -> Iterable[tuple[str, Span]]:
    """For each meal, the starts that have the traveller eating at its time."""
    lead = 0 if wish.item.kind is Kind.MEAL else max(0, wish.minutes - HOUR)
    for meal in mealtimes(brief, stretch.place, stretch.day):
        if wish.item.title not in ("Lunch", "Dinner") or wish.item.title == meal.title:
            yield meal.id, (up(meal.earliest - lead), down(meal.latest - lead // 2))


def _at(start: int, wish: Wish, stretch: Stretch, brief: Brief) -> Window:
    leeway = 90 if wish.item.kind is Kind.MEAL else 0
    for meal, (first, last) in _meal_starts(wish, stretch, brief) if wish.feeds else ():
        if first - leeway <= start <= last + leeway:
            return Window(start, start, meal)
    return Window(start, start)


def _starts(spans: Iterable[Span], limits: Span, minutes: int) -> list[Span]:
    starts = ((up(first), down(last - minutes)) for first, last in _clip(spans, limits))
    return [(first, last) for first, last in starts if first <= last]


def _clip(spans: Iterable[Span], limits: Span) -> list[Span]:
    clipped = ((max(first, limits[0]), min(last, limits[1])) for first, last in spans)
    return [(first, last) for first, last in clipped if first <= last]
