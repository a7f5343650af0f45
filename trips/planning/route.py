"""The order of stops and the nights in each: a search over abstract places and days.

Day 0 is the day of leaving home. A day of travel counts as a day in both places. The search extends partial
routes one stop at a time and keeps only the cheapest for each (stops visited, last stop, day), so it is exact
until more of those exist than the beam holds: ten stops or so.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

HOME = -1
# Both in the units of `Link.cost`, which are roughly kilometres.
NIGHT_MOVED_COST = 400
TRAVELLING_ON_THE_DAY_COST = 1000


@dataclass(frozen=True)
class Wish:
    nights: int
    slack: int = 0  # how many nights more or fewer would do
    present_on: tuple[int, ...] = ()


@dataclass(frozen=True)
class Link:
    cost: float
    days: int = 0  # from leaving to arriving


@dataclass(frozen=True)
class Halt:
    wish: int  # an index into the wishes
    arrive: int
    depart: int


_State = tuple[int, int, int]  # the stops visited as bits, the last of them, and the day of leaving it
_Route = tuple[float, tuple[Halt, ...]]


def find_route(
    wishes: Sequence[Wish],
    link: Callable[[int, int], Link | None],
    *,
    last_day: int | None = None,
    keep_order: bool = False,
) -> tuple[Halt, ...] | None:
    """The cheapest route through all the wishes, or None. `link` gives None where there is no way."""
    places = range(HOME, len(wishes))
    links = {(start, end): link(start, end) for start in places for end in places if start != end}
    link_days = [0, *(way.days for way in links.values() if way)]

    @cache
    def window(visited: int) -> tuple[float, float]:
        rest = [wish for index, wish in enumerate(wishes) if not visited >> index & 1]
        return _leaving_window(rest, last_day, -min(link_days), max(link_days))

    beam = 2000 if len(wishes) <= 10 else 300
    routes: dict[_State, _Route] = {(0, HOME, 0): (0.0, ())}
    for position in range(len(wishes)):
        extended: dict[_State, _Route] = {}
        for (visited, last, day), (cost, halts) in routes.items():
            for index in [position] if keep_order else range(len(wishes)):
                if visited >> index & 1 or (way := links[last, index]) is None:
                    continue
                earliest, latest = window(visited | 1 << index)
                for halt, fault in _halts(index, wishes[index], day + way.days):
                    state, total = (visited | 1 << index, index, halt.depart), cost + way.cost + fault
                    if earliest <= halt.depart <= latest and (
                        state not in extended or total < extended[state][0]
                    ):
                        extended[state] = (total, (*halts, halt))
        routes = dict(sorted(extended.items(), key=lambda entry: entry[1][0])[:beam])
    closed = [
        (cost + way.cost, halts)
        for (_, last, _), (cost, halts) in routes.items()
        if (way := links[last, HOME])
    ]
    return min(closed, key=lambda route: round(route[0]))[1] if closed else None


def _halts(index: int, wish: Wish, arrive: int) -> Iterator[tuple[Halt, float]]:
    for nights in range(_fewest(wish), wish.nights + wish.slack + 1):
        depart = arrive + nights
        if all(arrive <= day <= depart for day in wish.present_on):
            rushed = sum(day in (arrive, depart) for day in wish.present_on)
            fault = abs(nights - wish.nights) * NIGHT_MOVED_COST + rushed * TRAVELLING_ON_THE_DAY_COST
            yield Halt(index, arrive, depart), fault


def _fewest(wish: Wish) -> int:
    return min(wish.nights, max(1, wish.nights - wish.slack))


def _leaving_window(
    rest: Sequence[Wish], last_day: int | None, days_gained: int, longest_link: int
) -> tuple[float, float]:
    """When a stop can be left with the rest still possible. Crossing the date line can gain a day."""
    earliest, latest = float("-inf"), float("inf")
    if last_day is not None:
        earliest = last_day - sum(wish.nights + wish.slack + longest_link for wish in rest)
        latest = last_day - sum(_fewest(wish) - days_gained for wish in rest)
    return earliest, min([latest, *(day + days_gained for wish in rest for day in wish.present_on)])
