"""One stretch of free time: which orders of visits can be done in it, and how good a day each makes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from trips.planning.brief import Brief, Pace
from trips.planning.schedule.clock import HOUR, up
from trips.planning.schedule.stretches import Mealtime, Stretch
from trips.planning.schedule.windows import Window
from trips.planning.schedule.wishes import EFFORT_PER_VISIT, Claim, Wish


class Limits(NamedTuple):
    comfortable: int  # minutes of effort in a full day
    minutes: int  # of visits, at most
    visits: int


LIMITS = {
    Pace.RELAXED: Limits(360, 6 * HOUR, 4),
    Pace.BALANCED: Limits(500, 8 * HOUR, 6),
    Pace.PACKED: Limits(700, 10 * HOUR, 8),
}

# In the points of `Wish.worth`.
_PER_TRAVEL_MINUTE = 1.8
_SHORT_HOP = 20  # each minute beyond counts double
_COMMUTING = 0.35  # going out and coming back grates less than crossing town between two visits
_FULL_DAY = 230  # grows with the square of the effort, so that even days cost least
_PER_MINUTE_OVER = 4
_SAME_KIND = 30  # for each pair
_MISSED_MEAL = 2000
_CROWDED_DAY_TRIP = 2500
_REORDERED = 150
_EATS_THERE = 4 * HOUR  # a visit this long that runs through a mealtime includes a bite


class Walk(NamedTuple):
    """A way through the day with everything as early as can be."""

    clock: int
    spot: int
    hungry: tuple[Mealtime, ...]  # meals still to come
    meals: tuple[Mealtime, ...]  # those that found a gap
    missed: int
    windows: tuple[Window, ...]  # the one used by each node
    travel: float


@dataclass(kw_only=True)
class DayModel:
    """Nodes are indexes into `wishes`, and after those the stays."""

    stretch: Stretch
    brief: Brief
    wishes: Sequence[Wish]
    travel: Sequence[Sequence[int]]
    roaming: frozenset[int]  # nodes with no position, which happen wherever the traveller is
    start: int
    end: int
    windows: list[tuple[Window, ...]]
    scores: list[float]
    usual: dict[int, int] = field(default_factory=dict)  # node → the time that it has had so far
    _values: dict[tuple[int, ...], float | None] = field(default_factory=dict)
    _worths: dict[frozenset[int], float | None] = field(default_factory=dict)
    _walks: dict[tuple[int, ...], Walk | None] = field(default_factory=dict)

    def value(self, nodes: tuple[int, ...]) -> float | None:
        """None if it can't be done."""
        if nodes in self._values:
            return self._values[nodes]
        value = self._values[nodes] = self._value(nodes)
        return value

    def forget(self) -> None:
        """Call after changing windows or scores."""
        self._values.clear()
        self._worths.clear()
        self._walks.clear()

    def can_extend(self, longer: tuple[int, ...], shorter: tuple[int, ...]) -> bool:
        """Whether the longer day can be done, and costs no meal."""
        new, old = self.walk(longer), self.walk(shorter)
        return bool(new and old and new.missed <= old.missed) and self.value(longer) is not None

    def _value(self, nodes: tuple[int, ...]) -> float | None:
        chosen = frozenset(nodes)
        if chosen not in self._worths:
            self._worths[chosen] = self._worth(nodes)
        if (worth := self._worths[chosen]) is None or (walk := self.walk(nodes)) is None:
            return None
        if self.usual:
            times = [self.usual[node] for node in nodes if node in self.usual]
            worth -= _REORDERED * (times != sorted(times))
        return worth - walk.travel * _PER_TRAVEL_MINUTE - walk.missed * _MISSED_MEAL

    def _worth(self, nodes: tuple[int, ...]) -> float | None:
        """The visits in any order, less what they cost in tiredness and sameness."""
        worth, minutes, day_trips, asked_for = 0.0, 0, 0, True
        kinds: list[str] = []
        for node in sorted(nodes):
            worth += self.scores[node]
            if (wish := self.wishes[node]).is_visit:
                minutes += wish.minutes
                day_trips += wish.is_day_trip
                asked_for = asked_for and wish.claim >= Claim.ASKED_FOR
                if wish.category in kinds and wish.category:
                    worth -= _SAME_KIND * kinds.count(wish.category) ** 2
                kinds.append(wish.category)
        limits, visits, parts = self._limits, len(kinds), 1 + self.stretch.shared
        too_long = minutes * parts > limits.minutes and visits * parts > 1
        if (too_long or visits * parts > limits.visits) and not asked_for:
            return None
        effort, energy = minutes + EFFORT_PER_VISIT * visits, self.stretch.energy
        comfortable = limits.comfortable * energy
        worth -= _FULL_DAY * energy * (effort / comfortable) ** 2 + _PER_MINUTE_OVER * max(
            0, effort - comfortable
        )
        return worth - _CROWDED_DAY_TRIP * day_trips * (visits - 1 + (energy < 0.75))

    def walk(self, nodes: tuple[int, ...]) -> Walk | None:
        """The whole day: the visits, then any meals still to come, then back."""
        walk = self._so_far(nodes)
        if walk is None:
            return None
        clock, spot, hungry, meals, missed, windows, travel = walk
        back = self.travel[spot][self.end]
        leave_by = self.stretch.closes - back
        if clock > leave_by and not self._is_own_doing(nodes, spot):
            return None
        for meal in hungry:
            if (fed := _after_eating(meal, clock, leave_by)) is None:
                missed += 1
            else:
                clock, meals = fed, (*meals, meal)
        return Walk(clock, spot, (), meals, missed, windows, travel + back * _COMMUTING)

    def _so_far(self, nodes: tuple[int, ...]) -> Walk | None:
        """Days that begin alike share this work."""
        if not nodes:
            return Walk(self.stretch.opens, self.start, self.stretch.meals, (), 0, (), 0)
        if nodes in self._walks:
            return self._walks[nodes]
        earlier, node = nodes[:-1], nodes[-1]
        if walk := self._so_far(earlier):
            walk = self._visit(walk, node, node in self._fixed and self._is_own_doing(earlier, walk.spot))
        self._walks[nodes] = walk
        return walk

    def _visit(self, walk: Walk, node: int, excused: bool) -> Walk | None:
        """Each meal waits for the last gap that will have it, unless there is time to kill before."""
        clock, spot, hungry, meals, missed, used, travel = walk
        minutes, way = self.wishes[node].minutes, self.travel[spot][node]
        options: Sequence[Window] = self.windows[node]
        if not excused and self.wishes[node].feeds:
            options = [window for window in options if not (window.meal and _has_eaten(walk, window.meal))]
        while True:
            arrival = clock + way
            for window in options:
                if arrival <= window.latest or excused:
                    break
            else:
                return None
            start = window.earliest if arrival < window.earliest else min(arrival, window.latest)
            if not hungry:
                break
            meal = hungry[0]
            too_late_after = start + minutes > meal.latest
            if window.meal == meal.id or (
                too_late_after and minutes >= _EATS_THERE and start <= meal.earliest
            ):
                hungry = hungry[1:]
            elif too_late_after or max(clock, meal.earliest) + meal.minutes + way <= start:
                hungry = hungry[1:]
                if (
                    fed := _after_eating(meal, clock, (window if window.meal else options[-1]).latest - way)
                ) is None:
                    missed += 1
                else:
                    clock, meals = fed, (*meals, meal)
            else:
                break
        travel += way + max(0, way - _SHORT_HOP) if used else way * _COMMUTING
        spot = spot if node in self.roaming else node
        return Walk(max(clock, up(start + minutes)), spot, hungry, meals, missed, (*used, window), travel)

    def _is_own_doing(self, nodes: tuple[int, ...], spot: int) -> bool:
        """Whether only fixed things put the traveller here and now. Those stand, even if they run late."""
        return all(node == self.start or node in self._fixed for node in (*nodes[-1:], spot))

    @cached_property
    def _fixed(self) -> frozenset[int]:
        return frozenset(node for node, wish in enumerate(self.wishes) if wish.claim is Claim.FIXED)

    @cached_property
    def _limits(self) -> Limits:
        return LIMITS[self.brief.pace]


def _after_eating(meal: Mealtime, clock: int, done_by: int) -> int | None:
    start = clock if clock > meal.earliest else meal.earliest
    return start + meal.minutes if start <= meal.latest and start + meal.minutes <= done_by else None


def _has_eaten(walk: Walk, meal_id: str) -> bool:
    return any(meal.id == meal_id for meal in walk.meals) or any(
        used.meal == meal_id for used in walk.windows
    )
