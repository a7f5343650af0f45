"""One stretch of free time: which orders of visits can be done in it, and how good a day each makes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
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
_PER_TRAVEL_MINUTE = 0.6
_FULL_DAY = 220  # grows with the square of the effort, so that even days cost least
_PER_MINUTE_OVER = 3
_SAME_KIND = 25  # for each pair
_MISSED_MEAL = 1500
_CROWDED_DAY_TRIP = 1500
_REORDERED = 150
_EATS_THERE = 3 * HOUR + 30  # a visit this long that runs through a mealtime includes a bite


class Walk(NamedTuple):
    """A way through the day with everything as early as can be."""

    travel: int
    meals: list[Mealtime]  # those that found a gap
    missed: int
    windows: list[Window]  # the one used by each node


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

    def value(self, nodes: tuple[int, ...]) -> float | None:
        """None if it can't be done."""
        if nodes not in self._values:
            strain = self._strain(nodes)
            walk = self.walk(nodes) if strain is not None else None
            if strain is None or walk is None:
                self._values[nodes] = None
            else:
                loss = strain + walk.travel * _PER_TRAVEL_MINUTE + walk.missed * _MISSED_MEAL
                self._values[nodes] = sum([self.scores[node] for node in nodes]) - loss
        return self._values[nodes]

    def forget(self) -> None:
        """Call after changing windows or scores."""
        self._values.clear()

    def can_extend(self, longer: tuple[int, ...], shorter: tuple[int, ...]) -> bool:
        """Whether the longer day can be done, and costs no meal."""
        new, old = self.walk(longer), self.walk(shorter)
        return bool(new and old and new.missed <= old.missed) and self.value(longer) is not None

    def _strain(self, nodes: tuple[int, ...]) -> float | None:
        """What the choice of visits costs in tiredness, sameness and upheaval."""
        visits = [wish for node in nodes if (wish := self.wishes[node]).is_visit]
        minutes = sum([wish.minutes for wish in visits])
        limits, parts = LIMITS[self.brief.pace], 1 + self.stretch.shared
        too_full = minutes * parts > limits.minutes or len(visits) * parts > limits.visits
        if too_full and any(wish.claim < Claim.ASKED_FOR for wish in visits):
            return None
        effort = minutes + EFFORT_PER_VISIT * len(visits)
        energy = self.stretch.energy
        comfortable = limits.comfortable * energy
        strain = _FULL_DAY * energy * (effort / comfortable) ** 2
        if effort > comfortable:
            strain += _PER_MINUTE_OVER * (effort - comfortable)
        kinds: list[str] = []
        for wish in visits:
            if wish.category:
                strain += _SAME_KIND * kinds.count(wish.category) ** 2
                kinds.append(wish.category)
            if wish.is_day_trip:
                strain += _CROWDED_DAY_TRIP * (len(visits) - 1 + (energy < 0.75))
        if self.usual:
            times = [self.usual[node] for node in nodes if node in self.usual]
            strain += _REORDERED * (times != sorted(times))
        return strain

    def walk(self, nodes: tuple[int, ...]) -> Walk | None:
        """Each meal waits for the last gap that will have it, unless there is time to kill before."""
        stretch = self.stretch
        walk = _Walker(self, stretch.opens, self.start, list(stretch.meals), [], [])
        excused = True  # the traveller's own arrangements stand, even if they can't be kept
        for node in nodes:
            fixed = self.wishes[node].claim is Claim.FIXED
            if not walk.visit(node, excused and fixed):
                return None
            excused = fixed
        back = self.travel[walk.spot][self.end]
        if walk.clock + back > stretch.closes and not excused:
            return None
        while walk.hungry:
            walk.eat(stretch.closes - back)
        return Walk(walk.travel + back, walk.meals, walk.missed, walk.windows)


@dataclass(slots=True)
class _Walker:
    model: DayModel
    clock: int
    spot: int
    hungry: list[Mealtime]
    meals: list[Mealtime]
    windows: list[Window]
    travel: int = 0
    missed: int = 0

    def visit(self, node: int, may_be_late: bool) -> bool:
        model = self.model
        minutes, way = model.wishes[node].minutes, model.travel[self.spot][node]
        window = self._window(node, way) or (model.windows[node][0] if may_be_late else None)
        while window and self.hungry:
            meal = self.hungry[0]
            start = max(self.clock + way, window.earliest)
            if window.meal == meal.id or (
                minutes >= _EATS_THERE and start < meal.earliest + 30 and start + minutes > meal.latest
            ):
                del self.hungry[0]
            elif (
                start + minutes > meal.latest or max(self.clock, meal.earliest) + meal.minutes + way <= start
            ):
                self.eat((window if window.meal else model.windows[node][-1]).latest - way)
                window = self._window(node, way) or (window if may_be_late else None)
            else:
                break
        if window is None:
            return False
        start = min(max(self.clock + way, window.earliest), window.latest)
        self.clock = max(self.clock, up(start + minutes))
        self.travel += way
        self.windows.append(window)
        if node not in model.roaming:
            self.spot = node
        return True

    def eat(self, done_by: int) -> None:
        meal = self.hungry.pop(0)
        start = max(self.clock, meal.earliest)
        if start <= meal.latest and start + meal.minutes <= done_by:
            self.meals.append(meal)
            self.clock = start + meal.minutes
        else:
            self.missed += 1

    def _window(self, node: int, way: int) -> Window | None:
        for window in self.model.windows[node]:
            if self.clock + way <= window.latest and not (window.meal and self._has_eaten(window.meal)):
                return window
        return None

    def _has_eaten(self, meal_id: str) -> bool:
        return any(meal.id == meal_id for meal in self.meals) or any(
            window.meal == meal_id for window in self.windows
        )
